package io.github.redisscripts.sample;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A client of a sample that runs on this machine. */
public record Http(int port) {

    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    /** Sends a request such as {@code PUT /locks/a?owner=ann}. */
    public Response send(String request) {
        return send(request, "");
    }

    /** The headers are names and values in turn. */
    public Response send(String request, String json, String... headers) {
        int space = request.indexOf(' ');
        HttpRequest.Builder builder =
                HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + request.substring(space + 1)));
        for (int i = 0; i < headers.length; i += 2) {
            builder.header(headers[i], headers[i + 1]);
        }
        return CLIENT.sendAsync(
                        builder.method(request.substring(0, space), HttpRequest.BodyPublishers.ofString(json))
                                .header("Content-Type", "application/json")
                                .timeout(Duration.ofSeconds(60))
                                .build(),
                        HttpResponse.BodyHandlers.ofString())
                .thenApply(response -> new Response(response.statusCode(), response.headers(), response.body()))
                .join();
    }

    public record Response(int status, HttpHeaders headers, String body) {

        public Response expect(int expected) {
            assertThat(status).as(body).isEqualTo(expected);
            return this;
        }

        public Response expectProblem(int expected) {
            assertThat(expect(expected).headers.firstValue("Content-Type")).contains("application/problem+json");
            return this;
        }

        public JsonNode at(String pointer) {
            return JsonMapper.shared().readTree(body).requiredAt(pointer);
        }
    }
}
