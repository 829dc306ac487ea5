package io.joinpilot.hive.compat;

import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Settings changed for a while, and what they were. */
public final class ConfSwitch implements AutoCloseable {
  public final Configuration conf;
  private final Map<String, @Nullable String> originals = new HashMap<>();

  public ConfSwitch(Configuration conf) {
    this.conf = conf;
  }

  public String get(String key) {
    return conf.get(key, "");
  }

  public void set(String key, Object value) {
    if (!originals.containsKey(key)) {
      originals.put(key, conf.getRaw(key));
    }
    conf.set(key, value.toString());
  }

  /** Puts the user's values into a copy of the configuration that was made while switched. */
  public void restoreIn(Configuration copy) {
    for (Map.Entry<String, @Nullable String> original : originals.entrySet()) {
      if (original.getValue() == null) {
        copy.unset(original.getKey());
      } else {
        copy.set(original.getKey(), original.getValue());
      }
    }
  }

  /** Puts the user's values back. The switch can be used again. */
  @Override
  public void close() {
    restoreIn(conf);
    originals.clear();
  }
}
