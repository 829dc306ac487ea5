package io.joinpilot.rules;

import java.io.IOException;
import java.io.InputStream;

/** Where a rule file is kept. */
public interface RuleSource {
  /** The path or URI, for messages. */
  String name();

  /** Cheap to get, and different after an edit: modification time and length, for example. */
  String version() throws IOException;

  InputStream open() throws IOException;
}
