package io.github.redisscripts.internal.program;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.github.redisscripts.internal.lua.LuaScript;
import java.util.List;
import org.springframework.core.io.ClassPathResource;
import org.springframework.util.function.ThrowingSupplier;

/**
 * The script that compares and deletes a receipt. It is a script in function mode too, since a server that is full
 * loads no function.
 */
public final class ForgetScript {

    public static final Program PROGRAM = read();

    private ForgetScript() {}

    private static Program read() {
        ClassPathResource file = new ClassPathResource("receipt-forget.lua", ForgetScript.class);
        LuaScript script = ThrowingSupplier.of(() -> LuaScript.read(file, "receipt-forget.lua"))
                .get();
        return new Program(script, script.edit(), false, null, null, false);
    }

    /** The key and the argument that delete this receipt. */
    public static List<byte[]> valuesFor(byte[] key, byte[] receipt) {
        return List.of(key, Program.sha1(receipt).getBytes(US_ASCII));
    }
}
