<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.github.redisscripts</groupId>
    <artifactId>redis-scripts-parent</artifactId>
    <version>0.5.0</version>
  </parent>

  <artifactId>redis-scripts-sample-app</artifactId>
  <name>Redis Scripts Sample</name>
  <description>A flash-sale service to copy from</description>

  <properties>
    <module.name>redis.scripts.sample.app</module.name>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.github.redisscripts</groupId>
      <artifactId>redis-scripts-spring-boot-starter</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-webmvc</artifactId>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-validation</artifactId>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-actuator</artifactId>
    </dependency>
    <dependency>
      <groupId>io.micrometer</groupId>
      <artifactId>micrometer-registry-prometheus</artifactId>
      <scope>runtime</scope>
    </dependency>
    <!-- Only for its Redis binaries, so that the sample runs where none is installed. -->
    <dependency>
      <groupId>com.github.codemonstur</groupId>
      <artifactId>embedded-redis</artifactId>
      <version>${embedded-redis.version}</version>
      <exclusions>
        <exclusion>
          <groupId>redis.clients</groupId>
          <artifactId>jedis</artifactId>
        </exclusion>
      </exclusions>
    </dependency>

    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-data-redis-test</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-webflux</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-devtools</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.springframework.boot</groupId>
        <artifactId>spring-boot-maven-plugin</artifactId>
        <configuration>
          <skip>false</skip>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>repackage</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <!-- Fails the build for an error in a script or its interface. -->
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <version>3.6.4</version>
        <executions>
          <execution>
            <id>check-redis-scripts</id>
            <phase>process-classes</phase>
            <goals>
              <goal>java</goal>
            </goals>
            <configuration>
              <mainClass>io.github.redisscripts.test.ScriptChecks</mainClass>
              <arguments>${project.build.outputDirectory}</arguments>
              <blockSystemExit>true</blockSystemExit>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <!-- Fails unless the tests ran every line of Lua. ScriptTestSupport writes the file. -->
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <version>3.2.0</version>
        <executions>
          <execution>
            <id>check-lua-coverage</id>
            <phase>test</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <fail message="No test runs some lines of Lua. They are listed as DA:line,0 in target/lua.lcov.">
                  <condition>
                    <not>
                      <or>
                        <!-- A run of a few tests, or of none, cannot cover everything. -->
                        <isset property="test"/>
                        <isset property="groups"/>
                        <istrue value="${skipTests}"/>
                        <istrue value="${maven.test.skip}"/>
                        <resourcecount count="1">
                          <fileset file="${project.basedir}/target/lua.lcov">
                            <contains text="DA:"/>
                            <not>
                              <containsregexp expression="^DA:\d+,0$"/>
                            </not>
                          </fileset>
                        </resourcecount>
                      </or>
                    </not>
                  </condition>
                </fail>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- See docs/internals/measurements.md. -->
    <profile>
      <id>benchmark</id>
      <properties>
        <benchmark.main>Comparison</benchmark.main>
        <benchmark.rounds>5</benchmark.rounds>
        <benchmark.only>.</benchmark.only>
        <jmh.version>1.37</jmh.version>
        <glide.version>2.3.1</glide.version>
        <!-- GLIDE has a native library. On a Mac, add -Dglide.platform=osx-aarch_64. -->
        <glide.platform>linux-x86_64</glide.platform>
      </properties>
      <dependencies>
        <dependency>
          <groupId>org.openjdk.jmh</groupId>
          <artifactId>jmh-core</artifactId>
          <version>${jmh.version}</version>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>redis.clients</groupId>
          <artifactId>jedis</artifactId>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>org.redisson</groupId>
          <artifactId>redisson</artifactId>
          <version>${redisson.version}</version>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>io.valkey</groupId>
          <artifactId>valkey-glide</artifactId>
          <version>${glide.version}</version>
          <classifier>${glide.platform}</classifier>
          <scope>test</scope>
        </dependency>
      </dependencies>
      <build>
        <!-- Apart, so that a later build does not take JMH's classes for tests. -->
        <directory>${project.basedir}/target/benchmark</directory>
        <testResources>
          <testResource>
            <directory>src/jmh/resources</directory>
          </testResource>
        </testResources>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <executions>
              <execution>
                <id>default-testCompile</id>
                <configuration>
                  <compileSourceRoots>
                    <compileSourceRoot>${project.basedir}/src/jmh/java</compileSourceRoot>
                  </compileSourceRoots>
                </configuration>
              </execution>
            </executions>
            <configuration>
              <annotationProcessorPaths combine.children="append">
                <path>
                  <groupId>org.openjdk.jmh</groupId>
                  <artifactId>jmh-generator-annprocess</artifactId>
                  <version>${jmh.version}</version>
                </path>
              </annotationProcessorPaths>
            </configuration>
          </plugin>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <executions>
              <execution>
                <phase>test</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>${java.home}/bin/java</executable>
                  <classpathScope>test</classpathScope>
                  <arguments>
                    <argument>-classpath</argument>
                    <classpath/>
                    <argument>io.github.redisscripts.benchmark.${benchmark.main}</argument>
                    <argument>${benchmark.rounds}</argument>
                    <argument>${benchmark.only}</argument>
                  </arguments>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <profile>
      <id>benchmark-on-arm</id>
      <activation>
        <os>
          <name>linux</name>
          <arch>aarch64</arch>
        </os>
      </activation>
      <properties>
        <glide.platform>linux-aarch_64</glide.platform>
      </properties>
    </profile>
  </profiles>
</project>
