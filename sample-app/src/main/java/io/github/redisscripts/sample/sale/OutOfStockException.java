package io.github.redisscripts.sample.sale;

/** The stock is smaller than what was asked for. */
public class OutOfStockException extends RuntimeException {}
