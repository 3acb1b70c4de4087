package io.github.redisscripts.servers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.function.Supplier;
import javax.net.ssl.TrustManagerFactory;
import org.springframework.util.FileSystemUtils;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.util.function.ThrowingSupplier;

/** A certificate and its key, as PEM files and as a PKCS12 store. The JDK's keytool is slow, so tests share them. */
public record SelfSigned(Path certificate, Path key, Path store) {

    public static final String NAME = "redis.test";
    public static final String PASSWORD = "changeit";

    private static final Supplier<SelfSigned> FOR_ADDRESS =
            SingletonSupplier.of(ThrowingSupplier.of(() -> create("address", "ip:" + RedisServer.HOST)));
    private static final Supplier<SelfSigned> FOR_NAME =
            SingletonSupplier.of(ThrowingSupplier.of(() -> create("name", "dns:" + NAME)));

    /** Valid for 127.0.0.1 alone. */
    public static SelfSigned forAddress() {
        return FOR_ADDRESS.get();
    }

    /** Valid for {@link #NAME} alone. */
    public static SelfSigned forName() {
        return FOR_NAME.get();
    }

    /** Trusts these and nothing else. */
    public static TrustManagerFactory trust(SelfSigned... identities) throws Exception {
        KeyStore trusted = KeyStore.getInstance("PKCS12");
        trusted.load(null, null);
        for (SelfSigned identity : identities) {
            trusted.setCertificateEntry(
                    identity.store.toString(),
                    KeyStore.getInstance(identity.store.toFile(), PASSWORD.toCharArray())
                            .getCertificate("redis"));
        }
        TrustManagerFactory managers = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        managers.init(trusted);
        return managers;
    }

    private static SelfSigned create(String subject, String validFor) throws Exception {
        Path folder = Files.createTempDirectory("identity");
        Runtime.getRuntime().addShutdownHook(new Thread(() -> FileSystemUtils.deleteRecursively(folder.toFile())));
        Path file = folder.resolve("identity.p12");
        String keytool =
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        Process process = new ProcessBuilder(
                        keytool,
                        "-genkeypair",
                        "-alias",
                        "redis",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "O=" + subject,
                        "-ext",
                        "san=" + validFor,
                        "-keystore",
                        file.toString(),
                        "-storepass",
                        PASSWORD)
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        char[] password = PASSWORD.toCharArray();
        KeyStore store = KeyStore.getInstance(file.toFile(), password);
        return new SelfSigned(
                pem(
                        folder.resolve("redis.crt"),
                        "CERTIFICATE",
                        store.getCertificate("redis").getEncoded()),
                pem(
                        folder.resolve("redis.key"),
                        "PRIVATE KEY",
                        store.getKey("redis", password).getEncoded()),
                file);
    }

    private static Path pem(Path file, String label, byte[] der) throws IOException {
        String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
        return Files.writeString(file, "-----BEGIN " + label + "-----\n" + body + "\n-----END " + label + "-----\n");
    }
}
