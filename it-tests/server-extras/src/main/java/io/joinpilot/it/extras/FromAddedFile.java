package io.joinpilot.it.extras;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import org.apache.hadoop.hive.ql.exec.UDF;
import org.jspecify.annotations.Nullable;

/** The text of regions.txt, which a task has from ADD FILE; NULL without that file. */
@SuppressWarnings("deprecation") // As most users write theirs.
public final class FromAddedFile extends UDF {
  public @Nullable String evaluate(int unused) throws IOException {
    Path file = Paths.get("regions.txt");
    return Files.exists(file) ? new String(Files.readAllBytes(file), UTF_8) : null;
  }
}
