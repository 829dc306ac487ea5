package io.joinpilot.log;

import java.net.URI;
import org.apache.hadoop.fs.Path;

/** The files and folders that settings name. */
public final class Locations {
  private Locations() {}

  /** A path without a scheme is local, whatever the default file system is. */
  public static Path of(String pathOrUri) {
    Path path = new Path(pathOrUri);
    return path.toUri().getScheme() == null
        ? path.makeQualified(URI.create("file:///"), new Path(System.getProperty("user.dir")))
        : path;
  }
}
