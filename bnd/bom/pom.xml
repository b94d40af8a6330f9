<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <!-- No parent: whoever imports this would get the versions of Berth's own test libraries too. -->
  <groupId>io.berth</groupId>
  <artifactId>berth-bom</artifactId>
  <version>1.0.0-SNAPSHOT</version>
  <packaging>pom</packaging>

  <name>Berth BOM</name>
  <description>The versions of Berth's artifacts that belong together.</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.berth</groupId>
        <artifactId>berth-api</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.berth</groupId>
        <artifactId>berth-impl</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.berth</groupId>
        <artifactId>berth-impl-with-jna</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.berth</groupId>
        <artifactId>berth-embedded</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.berth</groupId>
        <artifactId>berth-backend-blas</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.berth</groupId>
        <artifactId>berth-commands</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.berth</groupId>
        <artifactId>berth-gogo</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.berth</groupId>
        <artifactId>berth-karaf-shell</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.berth</groupId>
        <artifactId>berth-health</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.berth</groupId>
        <artifactId>berth-testkit</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>
</project>
