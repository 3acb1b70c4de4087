package io.github.redisscripts.lua.types;

import io.github.redisscripts.lua.commands.Commands;
import io.github.redisscripts.lua.commands.Invocation;
import io.github.redisscripts.lua.commands.Word;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Remembers how the command table read each call of one script, since that costs more than inferring its arguments. */
final class Invocations {

    private final Map<List<Object>, Optional<Invocation>> known = new HashMap<>();

    @Nullable Invocation read(List<Word> words, boolean open) {
        List<Object> key = new ArrayList<>(words.size() + 1);
        for (Word word : words) {
            String text = word.text();
            key.add(text != null ? text : (Object) word.computedNumber());
        }
        key.add(open);
        Optional<Invocation> invocation = known.get(key);
        if (invocation == null) {
            invocation = Optional.ofNullable(Commands.read(words, open));
            known.put(key, invocation);
        }
        return invocation.orElse(null);
    }
}
