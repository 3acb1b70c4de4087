package io.github.redisscripts.internal.lua.commands;

import io.github.redisscripts.internal.lua.commands.CommandSpec.Variant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One call of a command, as far as its arguments are known. Positions count from the command's name, which is at 0.
 *
 * <p>A computed argument can allow several readings of a call. The answers of this class hold for all readings.
 *
 * @param open whether any number of further words may follow
 * @param operands has the {@link #bit} of every operand that some reading has at a position
 * @param variants the forms of the reply that the readings select
 * @param mismatch null when the arguments fit, or may fit
 */
public record Invocation(
        CommandSpec command,
        List<Word> words,
        boolean open,
        BitSet operands,
        List<Variant> variants,
        @Nullable Mismatch mismatch) {

    private static final Operand[] OPERANDS = Operand.values();

    @SuppressWarnings("EnumOrdinal") // The bits never leave this package.
    static int bit(int position, Operand operand) {
        return position * OPERANDS.length + operand.ordinal();
    }

    Word word(int position) {
        return words.get(position);
    }

    public Operand operand(int position) {
        BitSet possible = possibleAt(position);
        return possible.cardinality() == 1 ? OPERANDS[possible.nextSetBit(0)] : Operand.UNKNOWN;
    }

    /** Whether some reading has this operand at the position. */
    public boolean mayBe(int position, Operand operand) {
        return operands.get(bit(position, operand));
    }

    /** The positions that certainly hold keys. */
    List<Integer> keys() {
        return IntStream.range(1, words.size())
                .filter(at -> operand(at).isKey())
                .boxed()
                .toList();
    }

    public boolean mayBeKey(int position) {
        BitSet possible = possibleAt(position);
        return possible.isEmpty()
                || mayBe(position, Operand.UNKNOWN)
                || possible.stream().anyMatch(index -> OPERANDS[index].isKey());
    }

    /** The first constraint that the call breaks, or null. A call with a {@link #mismatch} is not checked. */
    public @Nullable Conflict conflict() {
        return mismatch != null
                ? null
                : command.constraints().stream()
                        .map(constraint -> constraint.check(this))
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null);
    }

    public ReplyType reply() {
        return reply(Variant::resp2);
    }

    /** The reply after {@code redis.setresp(3)}. */
    public ReplyType replyInResp3() {
        return reply(Variant::resp3);
    }

    private ReplyType reply(Function<Variant, ReplyType> protocol) {
        List<ReplyType> types = new ArrayList<>();
        for (Variant variant : variants) {
            ReplyType type = protocol.apply(variant);
            if (!open && mismatch == null && variant.perArgument() && type instanceof ReplyType.Array array) {
                type = new ReplyType.Tuple(
                        Collections.nCopies(words.size() - command.minimumWords() + 1, array.element()));
            }
            types.add(type);
        }
        return ReplyType.oneOf(types);
    }

    /** The first position at which one of these options certainly stands, or -1. */
    int find(List<String> options) {
        return IntStream.range(1, words.size())
                .filter(at -> operand(at) == Operand.OPTION && options.contains(word(at).upperCase()))
                .findFirst()
                .orElse(-1);
    }

    boolean has(String option) {
        return find(List.of(option)) >= 0;
    }

    /** Whether one of these options may be among the words, computed ones included. */
    boolean mayHave(List<String> options) {
        return IntStream.range(1, words.size())
                .anyMatch(at -> mayBe(at, Operand.OPTION) && options.stream().anyMatch(word(at)::mayBe));
    }

    private BitSet possibleAt(int position) {
        return operands.get(position * OPERANDS.length, (position + 1) * OPERANDS.length);
    }
}
