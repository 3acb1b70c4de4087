package io.valkey.springframework.data.valkey.connection;

/** Stands in for the interface of Spring Data Valkey, which the library knows only by its name. */
public interface ValkeyConnectionFactory {}
