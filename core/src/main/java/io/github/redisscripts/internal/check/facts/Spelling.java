package io.github.redisscripts.internal.check.facts;

import java.util.Collection;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Suggests the correct spelling of a misspelt word. */
public final class Spelling {

    private static final int LONGEST_WORD = 64;

    private Spelling() {}

    /** A sentence to append, with its leading space: the suggestion, or {@code otherwise} when there is none. */
    public static String suggest(String word, Collection<String> candidates, String otherwise) {
        String nearest = nearest(word, candidates);
        return nearest == null ? otherwise : " Did you mean " + nearest + "?";
    }

    public static @Nullable String nearest(String word, Collection<String> candidates) {
        String plain = plain(word);
        String nearest = null;
        // Allow one typo in a short word and two in a long word. A word of one or two letters may differ only in case.
        int least = Math.min(plain.length() / 3, 2) + 1;
        for (String candidate : candidates) {
            if (!candidate.equals(word) && Math.max(word.length(), candidate.length()) <= LONGEST_WORD) {
                int distance = distance(plain, plain(candidate));
                // If two names have the same edit distance, suggest the name with the same first letter.
                boolean likelier = distance == least
                        && nearest != null
                        && !startsAlike(word, nearest)
                        && startsAlike(word, candidate);
                if (distance < least || likelier) {
                    least = distance;
                    nearest = candidate;
                }
            }
        }
        return nearest;
    }

    private static boolean startsAlike(String word, String other) {
        return word.regionMatches(true, 0, other, 0, 1);
    }

    private static String plain(String word) {
        return word.toLowerCase(Locale.ROOT).replace("_", "");
    }

    /** How many letters must be added, dropped, changed or swapped with a neighbour. */
    private static int distance(String a, String b) {
        int[][] cost = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    cost[i][j] = i + j;
                    continue;
                }
                int changed = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                cost[i][j] = Math.min(changed, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
                }
            }
        }
        return cost[a.length()][b.length()];
    }
}
