<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.github.redisscripts</groupId>
    <artifactId>redis-scripts-parent</artifactId>
    <version>0.5.0</version>
  </parent>

  <artifactId>redis-scripts-spring-boot-starter</artifactId>
  <name>Redis Scripts Starter</name>
  <description>Redis Lua scripts as typed Java methods, with Spring Data Redis and Lettuce</description>

  <!-- Every version that the starter names is that of the oldest Spring Boot, and the library's own are excluded. So a
       build that takes the higher of two versions, as Gradle's platform() does, keeps the application's Spring Boot. -->
  <properties>
    <module.name>redis.scripts.spring.boot.starter</module.name>
    <spring-boot.version>${oldest-spring-boot.version}</spring-boot.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.github.redisscripts</groupId>
      <artifactId>redis-scripts-lua</artifactId>
      <version>${project.version}</version>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>io.github.redisscripts</groupId>
      <artifactId>redis-scripts-client</artifactId>
      <version>${project.version}</version>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>io.github.redisscripts</groupId>
      <artifactId>redis-scripts-core</artifactId>
      <version>${project.version}</version>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>io.github.redisscripts</groupId>
      <artifactId>redis-scripts-spring-boot-autoconfigure</artifactId>
      <version>${project.version}</version>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>io.github.redisscripts</groupId>
      <artifactId>redis-scripts-spring-boot3</artifactId>
      <version>${project.version}</version>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-data-redis</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>${jspecify.version}</version>
    </dependency>
  </dependencies>
</project>
