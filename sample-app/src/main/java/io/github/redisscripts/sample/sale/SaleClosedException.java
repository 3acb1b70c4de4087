package io.github.redisscripts.sample.sale;

/** The sale has ended, or was never opened. */
public class SaleClosedException extends RuntimeException {}
