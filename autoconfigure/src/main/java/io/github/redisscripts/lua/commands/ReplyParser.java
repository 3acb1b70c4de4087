package io.github.redisscripts.lua.commands;

import java.util.ArrayList;
import java.util.List;

/** Parses a reply in {@code commands.txt}, for one version of the protocol. */
final class ReplyParser {

    private final Tokens tokens;
    private final boolean resp3;

    private ReplyParser(String text, boolean resp3) {
        this.tokens = new Tokens(text);
        this.resp3 = resp3;
    }

    static ReplyType parse(String text, boolean resp3) {
        ReplyParser parser = new ReplyParser(text, resp3);
        ReplyType type = parser.union();
        parser.tokens.expectNoMore();
        return type;
    }

    private ReplyType union() {
        List<ReplyType> choices = new ArrayList<>();
        do {
            if (!tokens.take("resp3-map")) {
                choices.add(single());
            } else if (resp3) {
                choices.add(new ReplyType.Wrapped("map"));
            }
            if (tokens.take("?")) {
                choices.add(new ReplyType.Missing());
            }
        } while (tokens.take("|"));
        return ReplyType.oneOf(choices);
    }

    private ReplyType single() {
        String token = tokens.next();
        return switch (token) {
            case "any" -> new ReplyType.Any();
            case "nil" -> new ReplyType.Missing();
            case "int" -> new ReplyType.Int(Long.MIN_VALUE, Long.MAX_VALUE, null);
            case "text" -> new ReplyType.Text(false);
            case "decimal" -> new ReplyType.Text(true);
            case "double" -> wrappedInResp3("double", new ReplyType.Text(true));
            case "verbatim" -> resp3 ? new ReplyType.Any() : new ReplyType.Text(false);
            case "[" -> array();
            case "(" -> tuple();
            case "each" -> single();
            case "set" -> wrappedInResp3("set", single());
            case "flat" -> pairs();
            case "map" -> wrappedInResp3("map", pairs());
            case "pairs" -> resp3 ? new ReplyType.Array(single()) : pairs();
            case "+" -> new ReplyType.Status(List.of());
            default -> token.startsWith("+") ? new ReplyType.Status(List.of(token.substring(1))) : range(token);
        };
    }

    private ReplyType wrappedInResp3(String field, ReplyType inResp2) {
        return resp3 ? new ReplyType.Wrapped(field) : inResp2;
    }

    private ReplyType array() {
        ReplyType element = union();
        tokens.expect("]");
        return new ReplyType.Array(element);
    }

    private ReplyType.Tuple tuple() {
        List<ReplyType> elements = new ArrayList<>();
        while (!tokens.take(")")) {
            elements.add(union());
        }
        return new ReplyType.Tuple(List.copyOf(elements));
    }

    private ReplyType pairs() {
        tokens.expect("(");
        List<ReplyType> pair = tuple().elements();
        return new ReplyType.Pairs(pair.get(0), pair.get(1));
    }

    private static ReplyType range(String token) {
        String[] parts = token.split("\\.\\.|:", -1);
        return new ReplyType.Int(
                Long.parseLong(parts[0]),
                parts[1].isEmpty() ? Long.MAX_VALUE : Long.parseLong(parts[1]),
                parts.length > 2 ? CommandParser.type(parts[2]) : null);
    }
}
