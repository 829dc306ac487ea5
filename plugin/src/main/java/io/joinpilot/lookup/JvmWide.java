package io.joinpilot.lookup;

import java.lang.management.ManagementFactory;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.StandardMBean;

/**
 * Objects that all sessions share. After ADD JAR each has its own copy of our classes, so these are
 * kept by the JVM's MBean server, and must be of the JDK's classes.
 */
public final class JvmWide {
  private JvmWide() {}

  /** The object of this name; {@code first} if there is none yet. */
  @SuppressWarnings("unchecked")
  public static <T> T get(String name, T first) {
    MBeanServer jvm = ManagementFactory.getPlatformMBeanServer();
    try {
      ObjectName bean = new ObjectName("io.joinpilot:type=" + name);
      synchronized (jvm) {
        if (!jvm.isRegistered(bean)) {
          jvm.registerMBean(
              new StandardMBean(CompletableFuture.completedFuture(first), Future.class), bean);
        }
      }
      return (T) jvm.invoke(bean, "get", null, null);
    } catch (JMException e) {
      throw new IllegalStateException(e);
    }
  }
}
