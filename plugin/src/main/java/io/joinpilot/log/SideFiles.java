package io.joinpilot.log;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Scanner;
import java.util.UUID;

/** The small files that lie beside the log's days, and are written and read whole. */
final class SideFiles {
  /** Far more than JoinPilot writes; the rest of a longer file counts as damage. */
  private static final int MOST_CHARS = 8 << 20;

  private SideFiles() {}

  /** Hive and the report pass over a name that starts with an underscore. */
  static String draftName() {
    return "_" + UUID.randomUUID();
  }

  /** Closes the stream. */
  static List<String> lines(InputStream in) throws IOException {
    try (Scanner text = new Scanner(in, StandardCharsets.UTF_8.name())) {
      String whole = text.findWithinHorizon("(?s).*", MOST_CHARS);
      if (text.ioException() != null) {
        throw text.ioException();
      }
      return whole == null || whole.isEmpty()
          ? Collections.emptyList()
          : Arrays.asList(whole.trim().split("\\R", -1));
    }
  }
}
