package io.joinpilot.it.extras;

/**
 * Called at the start of each method of an instrumented copy of the plugin. A test steers it and
 * reads it through system properties, which a connection can SET.
 */
public final class FaultInjector {
  private FaultInjector() {}

  public static synchronized void enter(String method) {
    String target = System.getProperty("fault.at", "");
    String reached = System.getProperty("fault.reached", "");
    if (target.equals("none") && !reached.contains(" " + method + " ")) {
      System.setProperty("fault.reached", reached + " " + method + " ");
    }
    if (target.equals(method)) {
      System.setProperty("fault.at", "thrown");
      if (method.hashCode() % 2 == 0) {
        throw new NoSuchMethodError("injected");
      }
      throw new IllegalStateException("injected");
    }
  }
}
