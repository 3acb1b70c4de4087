package io.github.redisscripts.benchmark;

/** One way of deducting stock, written as its library's documentation would have it. */
interface Client extends AutoCloseable {

    String HOST = "127.0.0.1";

    static Client of(String name, int port) {
        return switch (name) {
            case "scripts" -> new ScriptsClient(port, Actuator.ABSENT);
            case "scripts, redis.script off" -> new ScriptsClient(port, Actuator.SCRIPT_OBSERVATION_OFF);
            case "scripts, Actuator" -> new ScriptsClient(port, Actuator.DEFAULTS);
            case "template" -> new TemplateClient(port, Actuator.ABSENT);
            case "template, Actuator" -> new TemplateClient(port, Actuator.DEFAULTS);
            case "template, WATCH and MULTI" -> new WatchingClient(port);
            case "lettuce" -> new LettuceClient(port, Workload.SCRIPT, true);
            case "lettuce, 4 KB by EVALSHA" -> new LettuceClient(port, Workload.LONG_SCRIPT, true);
            case "lettuce, 4 KB by EVAL" -> new LettuceClient(port, Workload.LONG_SCRIPT, false);
            case "jedis" -> new JedisClient(port);
            case "redisson" -> new RedissonScriptClient(port);
            case "glide" -> new GlideScriptClient(port);
            default -> throw new IllegalArgumentException("No client is named " + name);
        };
    }

    long deduct(String sku, int quantity);

    /** Makes that many calls in one pipeline, and returns the sum of their results. */
    long deductMany(String sku, int quantity, int calls);

    /** Makes two calls between MULTI and EXEC, and returns the result of the second. */
    default long deductTwiceInATransaction(String sku, int quantity) {
        throw new UnsupportedOperationException("This client's transactions are not measured");
    }

    @Override
    void close();
}
