package io.joinpilot.hive.compat;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.conf.HiveConf;

/** Tez's settings. Hive reads tez-site.xml only as it opens a session, beneath its own settings. */
public final class TezSite {
  private static final Configuration FILE = load();

  private TezSite() {}

  public static String get(Configuration statement, String key, String otherwise) {
    return statement.getTrimmed(key, FILE.getTrimmed(key, otherwise));
  }

  private static Configuration load() {
    Configuration file = new Configuration(false);
    file.setClassLoader(HiveConf.class.getClassLoader());
    file.addResource("tez-site.xml", /* restrictedParser= */ false);
    return file;
  }
}
