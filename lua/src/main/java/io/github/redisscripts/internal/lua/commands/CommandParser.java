package io.github.redisscripts.internal.lua.commands;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.util.Assert;

/** Parses a command's line in {@code commands.txt}, whose header describes the format. */
final class CommandParser {

    private static final Pattern TOKEN = Pattern.compile("-?\\d+\\.\\.\\d*(?::[a-z-]+)?|\\.\\.\\.|[\\w+=~:-]+|\\S");

    /** The syntax of a line without arguments. */
    static final Syntax ANY = new CommandParser("[argument...]", false).sequence();

    private final String text;
    private final boolean resp3;
    private final Deque<String> remaining = new ArrayDeque<>();

    /** Parses one part of a line: the arguments, or a reply in one version of the protocol. */
    private CommandParser(String text, boolean resp3) {
        this.text = text;
        this.resp3 = resp3;
        TOKEN.matcher(text).results().map(MatchResult::group).forEach(remaining::add);
    }

    /** @param definition {@code flags: arguments -> replies ! constraints}, of which all but the flags may be absent */
    static CommandSpec parse(String name, String definition) {
        String[] parts = definition.split("!", -1);
        String[] flagsAndRest = parts[0].split(":", 2);
        String[] argumentsAndReplies = (flagsAndRest.length > 1 ? flagsAndRest[1] : "[argument...]").split("->", 2);
        String replies = argumentsAndReplies.length > 1 ? argumentsAndReplies[1] : "any";
        return new CommandSpec(
                name,
                Set.of(flagsAndRest[0].strip().split(" ", -1)),
                new CommandParser(argumentsAndReplies[0], false).whole(CommandParser::sequence),
                Stream.of(replies.split(";", -1))
                        .map(reply -> variant(reply.strip()))
                        .toList(),
                Stream.of(parts)
                        .skip(1)
                        .map(part -> Constraint.parse(part.strip()))
                        .toList());
    }

    private static CommandSpec.Variant variant(String text) {
        int colon = text.indexOf(": ");
        String reply = text.substring(colon + 1).strip();
        return new CommandSpec.Variant(
                colon < 0 ? Set.of() : Set.of(text.substring(0, colon).split("\\|", -1)),
                new CommandParser(reply, false).whole(CommandParser::union),
                new CommandParser(reply, true).whole(CommandParser::union),
                reply.startsWith("each["));
    }

    private Syntax sequence() {
        List<Syntax> parts = new ArrayList<>();
        while (!remaining.isEmpty() && !"|)]}".contains(remaining.element())) {
            Syntax part = part();
            if (take("...")) {
                part = new Syntax.Repeated(part);
            } else if (take("*")) {
                part = new Syntax.Counted(new Syntax.Single(part.toString(), Operand.INTEGER), part());
            } else if (take("&")) {
                part = new Syntax.Halves(part, part());
            }
            parts.add(part);
        }
        return parts.size() == 1 ? parts.get(0) : new Syntax.Sequence(List.copyOf(parts));
    }

    private Syntax part() {
        String token = remaining.remove();
        return switch (token) {
            case "(" -> {
                List<Syntax> alternatives = alternatives(")");
                yield alternatives.size() == 1 ? alternatives.get(0) : new Syntax.Choice(alternatives, false);
            }
            case "[" -> new Syntax.Choice(alternatives("]"), true);
            case "{" -> new Syntax.Options(alternatives("}"));
            default -> single(token);
        };
    }

    private List<Syntax> alternatives(String closing) {
        List<Syntax> alternatives = new ArrayList<>();
        do {
            alternatives.add(sequence());
        } while (take("|"));
        expect(closing);
        return List.copyOf(alternatives);
    }

    private static Syntax single(String token) {
        if (!Character.isLowerCase(token.charAt(0))) {
            return new Syntax.Single(token, Operand.OPTION);
        }
        int colon = token.indexOf(':');
        return colon < 0
                ? new Syntax.Single(token, Operand.named(token).orElse(Operand.TEXT))
                : new Syntax.Single(
                        token.substring(0, colon),
                        Operand.named(token.substring(colon + 1)).orElseThrow());
    }

    private ReplyType union() {
        List<ReplyType> choices = new ArrayList<>();
        do {
            if (!take("resp3-map")) {
                choices.add(reply());
            } else if (resp3) {
                choices.add(new ReplyType.Wrapped("map"));
            }
            if (take("?")) {
                choices.add(new ReplyType.Missing());
            }
        } while (take("|"));
        return ReplyType.oneOf(choices);
    }

    private ReplyType reply() {
        String token = remaining.remove();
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
            case "each" -> reply();
            case "set" -> wrappedInResp3("set", reply());
            case "flat" -> pairs();
            case "map" -> wrappedInResp3("map", pairs());
            case "pairs" -> resp3 ? new ReplyType.Array(reply()) : pairs();
            case "+" -> new ReplyType.Status(List.of());
            default -> token.startsWith("+") ? new ReplyType.Status(List.of(token.substring(1))) : range(token);
        };
    }

    private ReplyType wrappedInResp3(String field, ReplyType inResp2) {
        return resp3 ? new ReplyType.Wrapped(field) : inResp2;
    }

    private ReplyType array() {
        ReplyType element = union();
        expect("]");
        return new ReplyType.Array(element);
    }

    private ReplyType.Tuple tuple() {
        List<ReplyType> elements = new ArrayList<>();
        while (!take(")")) {
            elements.add(union());
        }
        return new ReplyType.Tuple(List.copyOf(elements));
    }

    private ReplyType pairs() {
        expect("(");
        List<ReplyType> pair = tuple().elements();
        return new ReplyType.Pairs(pair.get(0), pair.get(1));
    }

    private static ReplyType range(String token) {
        String[] parts = token.split("\\.\\.|:", -1);
        long max = parts[1].isEmpty() ? Long.MAX_VALUE : Long.parseLong(parts[1]);
        Operand unit = parts.length > 2 ? Operand.named(parts[2]).orElseThrow() : null;
        return new ReplyType.Int(Long.parseLong(parts[0]), max, unit);
    }

    private <T> T whole(Function<CommandParser, T> rule) {
        T parsed = rule.apply(this);
        Assert.state(remaining.isEmpty(), () -> "commands.txt has a stray " + remaining.element() + " in: " + text);
        return parsed;
    }

    private boolean take(String token) {
        return token.equals(remaining.peek()) && remaining.remove(token);
    }

    private void expect(String token) {
        Assert.state(take(token), () -> "commands.txt lacks a " + token + " in: " + text);
    }
}
