package io.github.redisscripts.check;

import io.github.redisscripts.codec.replies.ReplyDecoder;
import io.github.redisscripts.contract.MethodContract;
import io.github.redisscripts.lua.Lua;
import io.github.redisscripts.lua.LuaScript;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.springframework.core.io.FileSystemResource;
import org.springframework.util.FileSystemUtils;

/** Prints what reading, checking and rewriting cost a new JVM. The arguments are how many scripts, of how many lines. */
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

    public static void main(String[] arguments) throws Exception {
        Path folder = Files.createTempDirectory("scripts");
        List<Path> files = new ArrayList<>();
        for (int script = Integer.parseInt(arguments[0]); script > 0; script--) {
            StringBuilder code = new StringBuilder();
            for (int line = Integer.parseInt(arguments[1]); line > 0; line -= 10) {
                code.append(TEN_LINES.replace("#", script + "-" + line));
            }
            code.append("return {0, 0}");
            files.add(Files.writeString(folder.resolve(script + ".lua"), code));
        }
        MethodContract contract = Checked.contract(Signatures.class, "buy");

        ReplyDecoder decoder = Checked.decoder(contract);
        long start = System.nanoTime();
        int problems = 0;
        long bytes = 0;
        for (Path file : files) {
            LuaScript script = LuaScript.read(new FileSystemResource(file), file.toString());
            problems += Checks.run(contract, TypedScript.of(contract, script), decoder, Target.CLUSTER, false)
                    .size();
            bytes += Lua.rewrite(script, contract.keyPositions(), contract.argumentPositions()).length;
        }
        long millis = (System.nanoTime() - start) / 1_000_000;

        System.out.printf("%d ms for %d bytes, with %d problems%n", millis, bytes, problems);
        FileSystemUtils.deleteRecursively(folder);
    }
}
