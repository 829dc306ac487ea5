package io.joinpilot.config;

import java.net.URL;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.conf.HiveConf;
import org.jspecify.annotations.Nullable;

/**
 * The server's own site files. A statement's configuration cannot tell them from a SET, and nor can
 * the system properties, which a connection may set too.
 */
public final class ServerSite {
  private static @Nullable ServerSite site;

  final Configuration conf = new Configuration();

  /** Expanded once, since a connection can change the system properties that they name. */
  private final Map<String, String> values = new HashMap<>();

  private ServerSite() {
    conf.setClassLoader(HiveConf.class.getClassLoader());
    add(HiveConf.getHiveSiteLocation());
    if (HiveConf.isLoadHiveServer2Config()) {
      add(HiveConf.getHiveServer2SiteLocation());
    }
    conf.getValByRegex("^joinpilot\\.").forEach((key, value) -> values.put(key, value.trim()));
  }

  public static synchronized ServerSite get() {
    if (site == null) {
      site = new ServerSite();
    }
    return site;
  }

  Optional<String> value(String key) {
    return Optional.ofNullable(values.get(key)).filter(value -> !value.isEmpty());
  }

  private void add(@Nullable URL file) {
    if (file != null) {
      // Hadoop would restrict a file that is added while impersonating a user.
      conf.addResource(file, /* restrictedParser= */ false);
    }
  }
}
