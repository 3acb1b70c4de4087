package io.github.redisscripts.sample;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisscripts.sample.local.LocalRedis;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplicationAotProcessor;

class AotTest {

    @Test
    void theProcessedSampleRunsOnTheJvm(@TempDir Path folder) throws IOException {
        Path sources = folder.resolve("sources");
        Path classes = folder.resolve("classes");
        List<String> classPath = Jvm.classPath(classes, "devtools");
        String main = SampleApplication.class.getName();

        try (LocalRedis redis = new LocalRedis()) {
            String url = "--spring.data.redis.url=" + redis.url();
            try (Jvm processor = new Jvm(
                    folder.resolve("process.log"),
                    classPath,
                    SpringApplicationAotProcessor.class.getName(),
                    main,
                    sources.toString(),
                    classes.toString(),
                    classes.toString(),
                    "shop",
                    "sample",
                    url)) {
                processor.awaitSuccess();
            }
            compile(sources, classes, classPath);

            try (Jvm sample = new Jvm(
                    folder.resolve("run.log"), classPath, "-Dspring.aot.enabled=true", main, url, "--server.port=0")) {
                Http http = sample.awaitStart(1);

                assertThat(sample.output()).contains("Starting AOT-processed");
                http.send("PUT /sales/tea?stock=2&seconds=600").expect(201);
                assertThat(http.send("POST /sales/tea/purchases?user=ann")
                                .at("/remaining")
                                .asInt())
                        .isEqualTo(1);
                http.send("POST /sales/jam/restocks?quantity=1").expectProblem(410);
                // Interfaces that are not public: one with a default method, one whose script has an include.
                http.send("PUT /locks/door?owner=ann").expect(204);
                http.send("POST /clients/ann/requests").expect(200);
                // Records in a spread, and the keys of an interface.
                http.send("POST /warehouses/main/stock/tea?quantity=1").expect(200);
                http.send("POST /warehouses/main/orders", "[{\"sku\":\"tea\",\"quantity\":1}]")
                        .expect(201);
                http.send("GET /actuator/health/redisScripts").expect(200);
                assertThat(http.send("GET /actuator/redisscripts").body()).contains("Locks.release");
                assertThat(http.send("GET /actuator/prometheus").body()).contains("redis_script_seconds_count");
            }
        }
        assertThat(classes.resolve("META-INF/native-image/shop/sample/reachability-metadata.json"))
                .content()
                .contains("clock.lua", "Purchase$SoldOut");
    }

    private static void compile(Path sources, Path classes, List<String> classPath) throws IOException {
        try (Stream<Path> files = Files.walk(sources)) {
            String[] arguments = Stream.concat(
                            Stream.of(
                                    "-proc:none",
                                    "-d",
                                    classes.toString(),
                                    "-cp",
                                    String.join(File.pathSeparator, classPath)),
                            files.filter(Files::isRegularFile).map(Path::toString))
                    .toArray(String[]::new);
            assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments))
                    .as("javac's exit code")
                    .isZero();
        }
    }
}
