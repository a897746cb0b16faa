<!-- The Neo4j server that the tests start. .ci/run has Maven gather its jars. -->
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>lyra</groupId>
  <artifactId>neo4j-for-tests</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <dependencies>
    <dependency>
      <groupId>org.neo4j</groupId>
      <artifactId>neo4j</artifactId>
      <version>5.26.0</version>
    </dependency>
  </dependencies>
</project>
