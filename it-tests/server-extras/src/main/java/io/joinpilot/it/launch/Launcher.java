package io.joinpilot.it.launch;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationTargetException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Arrays;

/** Runs another main class, named by the first argument, as a child that ends with its parent. */
public final class Launcher {
  private Launcher() {}

  public static void main(String[] args) throws ReflectiveOperationException, IOException {
    if (!Boolean.getBoolean("launcher.interactive")) {
      exitWhenInputEnds();
    }
    if (Boolean.getBoolean("launcher.urlClassLoader")) {
      Thread.currentThread().setContextClassLoader(classPathAsUrlLoader());
    }
    try {
      Class.forName(args[0], true, Thread.currentThread().getContextClassLoader())
          .getMethod("main", String[].class)
          .invoke(null, (Object) Arrays.copyOfRange(args, 1, args.length));
    } catch (InvocationTargetException e) {
      // Threads that Hive has started would otherwise keep a failed process alive.
      e.printStackTrace(System.err);
      System.exit(1);
    }
  }

  /** The parent holds the other end of standard input, which closes even if it is killed. */
  private static void exitWhenInputEnds() {
    InputStream fromParent = System.in;
    System.setIn(new ByteArrayInputStream(new byte[0]));
    Thread watcher = new Thread(() -> System.exit(awaitEnd(fromParent)), "parent-watcher");
    watcher.setDaemon(true);
    watcher.start();
  }

  private static int awaitEnd(InputStream fromParent) {
    try {
      return fromParent.read() < 0 ? 0 : 1;
    } catch (IOException e) {
      return 1;
    }
  }

  /** Hive 3.1 casts its class loader to URLClassLoader, which the JDK's is not since Java 9. */
  private static ClassLoader classPathAsUrlLoader() throws MalformedURLException {
    String[] entries = System.getProperty("java.class.path").split(File.pathSeparator, -1);
    URL[] urls = new URL[entries.length];
    for (int i = 0; i < entries.length; i++) {
      urls[i] = new File(entries[i]).toURI().toURL();
    }
    return new URLClassLoader(urls, ClassLoader.getSystemClassLoader().getParent());
  }
}
