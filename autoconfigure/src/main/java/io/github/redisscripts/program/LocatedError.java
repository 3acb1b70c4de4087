package io.github.redisscripts.program;

import io.github.redisscripts.lua.SourceLocation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A script's error, with its place in the user's files.
 *
 * @param text as Redis words it
 * @param location null if the error points at no line of the files
 * @param callers the lines that led there, innermost first
 */
public record LocatedError(String text, @Nullable SourceLocation location, List<SourceLocation> callers) {}
