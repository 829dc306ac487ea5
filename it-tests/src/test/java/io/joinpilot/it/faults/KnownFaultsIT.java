package io.joinpilot.it.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.hive.faults.KnownFault;
import io.joinpilot.it.fixture.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the table of Hive's faults against the tests that it names. */
class KnownFaultsIT {
  @Test
  void eachRowNamesATestThatExists() throws IOException {
    List<Path> sources;
    try (Stream<Path> all = Files.walk(Project.projectRoot().resolve("it-tests/src/test"))) {
      sources = all.toList();
    }
    for (KnownFault fault : KnownFault.values()) {
      String[] name = fault.test.split("\\.", -1);
      assertThat(sources)
          .filteredOn(file -> file.endsWith(name[0] + ".java"))
          .singleElement()
          .satisfies(file -> assertThat(file).content().contains("void " + name[1] + "("));
    }
  }
}
