package io.joinpilot.statement;

import java.net.URL;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.conf.HiveConf;
import org.jspecify.annotations.Nullable;

/**
 * The server's own site files. A statement's configuration cannot tell them from a SET, and nor can
 * the system properties, which a connection may set too.
 */
final class ServerSite {
  private static @Nullable ServerSite site;

  final Configuration conf = new Configuration();

  private ServerSite() {
    conf.setClassLoader(HiveConf.class.getClassLoader());
    add(HiveConf.getHiveSiteLocation());
    if (HiveConf.isLoadHiveServer2Config()) {
      add(HiveConf.getHiveServer2SiteLocation());
    }
  }

  static synchronized ServerSite get() {
    if (site == null) {
      site = new ServerSite();
    }
    return site;
  }

  Optional<String> value(String key) {
    return Optional.ofNullable(conf.getTrimmed(key)).filter(value -> !value.isEmpty());
  }

  private void add(@Nullable URL file) {
    if (file != null) {
      conf.addResource(file);
    }
  }
}
