package io.github.redisscripts.internal.check.facts;

/** What a script does with a value. */
public enum UseKind {
    /** As a condition, or compared with a boolean. */
    TRUTH,
    /** Compared with nil. */
    NIL,
    /** Compared with anything else, in a way that can go either way. */
    COMPARED,
    /** Compared by order, which counts as {@link #COMPARED} too. */
    ORDERED,
    /** Given to {@code type}. */
    TYPE,
    /** Tested for being empty: by its length, by an element, or against {@code ''}. */
    EMPTY,
    /** Its length is compared, which counts as {@link #EMPTY} too. */
    LENGTH,
    /** Its field {@code ok} or {@code err} is read. */
    STATUS,
    /** Given to {@code unpack}, which counts as {@link #USED} too. */
    UNPACKED,
    /** Computed with, stored, sent or returned. */
    USED
}
