package io.github.redisscripts.internal.definition;

import io.github.redisscripts.internal.check.Checked;
import io.github.redisscripts.internal.check.DeploymentKind;
import io.github.redisscripts.internal.check.Signatures;
import io.github.redisscripts.internal.check.facts.TypedScript;
import io.github.redisscripts.internal.check.rules.Checks;
import io.github.redisscripts.internal.codec.replies.ReplyDecoder;
import io.github.redisscripts.internal.contract.MethodContract;
import io.github.redisscripts.internal.lua.Edits;
import io.github.redisscripts.internal.lua.InvalidLuaException;
import io.github.redisscripts.internal.lua.LuaScript;
import io.github.redisscripts.internal.program.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.springframework.core.io.FileSystemResource;
import org.springframework.util.FileSystemUtils;

/**
 * Prints what reading, checking and rewriting cost a new JVM. The arguments are how many scripts, of how many lines.
 */
public final class CheckTimings {

    private static final String TEN_LINES = """
            do -- Step #: take from the stock, once for each user.
              local stock = tonumber(redis.call('HGET', KEYS.stock, 'part-#') or '0')
              local wanted = tonumber(ARGV.quantity)
              if redis.call('SISMEMBER', KEYS.buyers, ARGV.user .. ':#') == 1 then
                return {100, 'already-bought'}
              end
              if stock < wanted then return {200, stock} end
              redis.call('SADD', KEYS.buyers, ARGV.user .. ':#')
              redis.call('HINCRBY', KEYS.stock, 'part-#', -wanted)
            end
            """;

    private CheckTimings() {}

    public static void main(String[] arguments) throws IOException, InvalidLuaException {
        Path folder = Files.createTempDirectory("scripts");
        List<Path> files = write(folder, Integer.parseInt(arguments[0]), Integer.parseInt(arguments[1]));
        MethodContract contract = Checked.contract(Signatures.class, "buy");
        ReplyDecoder decoder = Checked.decoder(contract);

        long start = System.nanoTime();
        long rewriting = 0;
        int problems = 0;
        long bytes = 0;
        for (Path file : files) {
            LuaScript script = LuaScript.read(new FileSystemResource(file), file.toString());
            TypedScript typed = TypedScript.of(contract, script);
            problems += Checks.run(contract, typed, decoder, Checked.context(DeploymentKind.CLUSTER, false))
                    .size();
            long checked = System.nanoTime();
            bytes += rewrite(contract, typed).length;
            rewriting += System.nanoTime() - checked;
        }
        long total = System.nanoTime() - start;

        System.out.printf(
                "%d ms to check, and %d ms with rewriting, for %d bytes and %d problems%n",
                (total - rewriting) / 1_000_000, total / 1_000_000, bytes, problems);
        FileSystemUtils.deleteRecursively(folder);
    }

    private static byte[] rewrite(MethodContract contract, TypedScript typed) {
        LuaScript script = typed.script();
        Edits edits = script.edit();
        NamedTables.rewrite(contract, script, edits);
        return new Program(script, edits, true, null, null, false).source();
    }

    private static List<Path> write(Path folder, int scripts, int lines) throws IOException {
        List<Path> files = new ArrayList<>();
        for (int script = scripts; script > 0; script--) {
            StringBuilder code = new StringBuilder();
            for (int line = lines; line > 0; line -= 10) {
                code.append(TEN_LINES.replace("#", script + "-" + line));
            }
            code.append("return {0, 0}");
            files.add(Files.writeString(folder.resolve(script + ".lua"), code));
        }
        return files;
    }
}
