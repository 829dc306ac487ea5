package io.joinpilot.hive.compat;

import java.io.IOException;
import java.lang.reflect.Field;
import java.util.Collections;
import java.util.UUID;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.ql.exec.SerializationUtilities;
import org.apache.hadoop.util.ClassUtil;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * With ADD JAR, each session has JoinPilot's classes of its own. But Hive copies plans with
 * serializers that all sessions share, and those remember a class by its name. A plan would come
 * back with the classes of another session, which may have ended, or have another version of the
 * jar.
 */
public final class AddedJar {
  private static final Logger LOG = LoggerFactory.getLogger(AddedJar.class);

  /** Sessions have no class in common that could hold this. */
  private static final String LAST_TO_STEER = "io.joinpilot.lastToSteer";

  private static final String ID = UUID.randomUUID().toString();

  /** The packages of the code that runs in a plan. */
  private static final Pattern IN_PLANS =
      Pattern.compile("io/joinpilot/(hive|rewrite|join|plan)/.*\\.class");

  private static boolean loaded;

  private AddedJar() {}

  /** Before any class of ours goes into a plan. */
  public static synchronized void prepareForPlan() {
    if (AddedJar.class.getClassLoader().equals(SerializationUtilities.class.getClassLoader())) {
      return;
    }
    try {
      if (!loaded) {
        loaded = true;
        loadAhead();
      }
      if (!ID.equals(System.setProperty(LAST_TO_STEER, ID))) {
        Field serializers = SerializationUtilities.class.getDeclaredField("kryoPool");
        serializers.setAccessible(true);
        Reflection.call(serializers.get(null), "clear");
      }
    } catch (IOException | ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  /**
   * A serializer that is in use cannot be dropped, so another session may still get these classes.
   * They can load no more once this session has ended.
   */
  private static void loadAhead() throws IOException {
    try (JarFile jar = new JarFile(ClassUtil.findContainingJar(AddedJar.class))) {
      for (JarEntry entry : Collections.list(jar.entries())) {
        if (IN_PLANS.matcher(entry.getName()).matches()) {
          load(entry.getName().replaceAll("\\.class$", "").replace('/', '.'));
        }
      }
    }
  }

  private static void load(String name) {
    try {
      Class.forName(name, false, AddedJar.class.getClassLoader());
    } catch (ClassNotFoundException | LinkageError e) {
      LOG.debug("{} is for another version of Hive", name, e);
    }
  }
}
