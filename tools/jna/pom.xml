<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.berth</groupId>
    <artifactId>berth-parent</artifactId>
    <version>1.0.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>berth-jna</artifactId>
  <name>Berth for a user's JNA</name>
  <description>Points a user's own JNA at a generation. The runtime and the linker of clients each embed it.</description>
</project>
