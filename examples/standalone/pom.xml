<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <!-- A project to copy. It is outside Berth's build, and knows only the artifacts that scripts/release.sh installs. -->
  <groupId>com.example</groupId>
  <artifactId>standalone</artifactId>
  <version>0.1.0</version>
  <packaging>pom</packaging>

  <modules>
    <module>bundle</module>
    <module>program</module>
  </modules>

  <properties>
    <berth.version>1.0.0-SNAPSHOT</berth.version>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.berth</groupId>
        <artifactId>berth-bom</artifactId>
        <version>${berth.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <finalName>${project.artifactId}</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.14.1</version>
      </plugin>
    </plugins>
  </build>
</project>
