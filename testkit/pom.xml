<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.berth</groupId>
    <artifactId>berth-parent</artifactId>
    <version>1.0.0-SNAPSHOT</version>
  </parent>

  <artifactId>berth-testkit</artifactId>
  <name>Berth test kit</name>
  <description>A backend in plain Java, for unit tests of consumers.</description>

  <dependencies>
    <dependency>
      <groupId>io.berth</groupId>
      <artifactId>berth-api</artifactId>
    </dependency>
    <!-- The real rules and leases, without the means to call native code. -->
    <dependency>
      <groupId>io.berth</groupId>
      <artifactId>berth-impl</artifactId>
      <exclusions>
        <exclusion>
          <groupId>net.java.dev.jna</groupId>
          <artifactId>jna</artifactId>
        </exclusion>
      </exclusions>
    </dependency>

    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
    </dependency>
  </dependencies>
</project>
