package io.github.redisscripts.internal.contract;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The order of {@code KEYS} or of {@code ARGV}: the entries with a fixed position are sent first, and then the spreads.
 * For {@code (List<String> ids, int limit)}, the limit is therefore {@code ARGV[1]}.
 *
 * @param declared the entries in the order of declaration
 * @param clearPositions how many leading positions a script may read by number, because they are sent in the declared
 *     order; {@link #ALL} if that holds for every position
 */
public record EntryLayout<E extends Entry>(List<E> declared, int clearPositions) {

    public static final int ALL = Integer.MAX_VALUE;

    /** The layout of entries that the method declares itself. */
    static <E extends Entry> EntryLayout<E> of(List<E> declared) {
        EntryLayout<E> layout = new EntryLayout<>(declared, ALL);
        return layout.entries().equals(declared) ? layout : new EntryLayout<>(declared, beforeFirstSpread(declared));
    }

    static int beforeFirstSpread(List<? extends Entry> entries) {
        return (int) entries.stream().takeWhile(entry -> !entry.spreads()).count();
    }

    /** In the order in which they are sent. */
    public List<E> entries() {
        return declared.stream().sorted(Comparator.comparing(Entry::spreads)).toList();
    }

    public List<E> spreads() {
        return declared.stream().filter(Entry::spreads).toList();
    }

    public int fixedCount() {
        return declared.size() - spreads().size();
    }

    /**
     * Whether the script cannot tell where the spreads end from the length of the table. Their sizes are then sent too,
     * as one more argument at the end.
     */
    public boolean needsSizes() {
        return spreads().size() > 1
                || optionalAfterSpread() > 0
                || spreads().stream().anyMatch(EntryLayout::variesInside);
    }

    /**
     * Counts the optional values that are declared last but sent before a spread. The script must see nil for an absent
     * value, and the value cannot simply be left out. So the sizes start with the number of absent values.
     */
    public int optionalAfterSpread() {
        int count = 0;
        while (count < declared.size()
                && declared.get(declared.size() - 1 - count).isOptional()) {
            count++;
        }
        return spreads().isEmpty() ? 0 : count;
    }

    /** Whether a spread has elements or components that are spreads themselves. */
    public static boolean variesInside(Entry spread) {
        return spread instanceof ArgumentSpec argument
                && argument.shape().parts().stream().anyMatch(part -> part.width() < 0);
    }

    /** The 1-based positions of the fixed entries that have a name. */
    public Map<String, Integer> positions() {
        Map<String, Integer> positions = new LinkedHashMap<>();
        List<E> fixed = entries().subList(0, fixedCount());
        for (int i = 0; i < fixed.size(); i++) {
            String name = fixed.get(i).name();
            if (name != null) {
                positions.put(name, i + 1);
            }
        }
        return positions;
    }
}
