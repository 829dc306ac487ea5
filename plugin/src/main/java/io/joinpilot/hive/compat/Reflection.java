package io.joinpilot.hive.compat;

import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.hive.ql.exec.Task;
import org.jspecify.annotations.Nullable;

/** Reaches the members that one Hive has and another lacks, or declares otherwise. */
public final class Reflection {
  private static final Map<List<Object>, Method> METHODS = new ConcurrentHashMap<>();

  private Reflection() {}

  static Optional<Class<?>> type(String name) {
    try {
      return Optional.of(Class.forName(name, true, Task.class.getClassLoader()));
    } catch (ClassNotFoundException e) {
      return Optional.empty();
    }
  }

  static @Nullable Object callWithFlag(Object target, String name, Object... arguments) {
    Object[] flagged = Arrays.copyOf(arguments, arguments.length + 1);
    flagged[arguments.length] = false;
    return call(
        target, name, find(target.getClass(), name, flagged).isPresent() ? flagged : arguments);
  }

  static @Nullable Object call(Object target, String name, Object... arguments) {
    Method method =
        METHODS.computeIfAbsent(
            Arrays.asList(target.getClass(), name, arguments.length),
            key ->
                find(target.getClass(), name, arguments)
                    .orElseThrow(() -> new NoSuchMethodError(target.getClass() + "." + name)));
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      throw new IllegalStateException(name + " failed", e.getCause());
    } catch (IllegalAccessException e) {
      throw new LinkageError(name, e);
    }
  }

  static Optional<Method> find(Class<?> start, String name, Object... arguments) {
    for (Class<?> type = start; type != null; type = type.getSuperclass()) {
      for (Method method : type.getDeclaredMethods()) {
        if (method.getName().equals(name) && accepts(method.getParameterTypes(), arguments)) {
          method.setAccessible(true);
          return Optional.of(method);
        }
      }
    }
    // A default method of an interface is declared by no class.
    return Arrays.stream(start.getMethods())
        .filter(
            method ->
                method.getName().equals(name) && accepts(method.getParameterTypes(), arguments))
        .findFirst();
  }

  private static boolean accepts(Class<?>[] types, Object[] arguments) {
    boolean accepts = types.length == arguments.length;
    for (int i = 0; accepts && i < types.length; i++) {
      accepts = MethodType.methodType(types[i]).wrap().returnType().isInstance(arguments[i]);
    }
    return accepts;
  }

  static Object construct(Constructor<?> constructor, Object... arguments) {
    try {
      return constructor.newInstance(arguments);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(constructor.getName(), e);
    }
  }

  @SuppressWarnings("unchecked")
  static <T> List<T> list(@Nullable Object value) {
    return value == null ? Collections.emptyList() : (List<T>) value;
  }

  @SuppressWarnings("unchecked")
  static <K, V> Map<K, V> map(@Nullable Object value) {
    return value == null ? Collections.emptyMap() : (Map<K, V>) value;
  }

  /** A field of any visibility, of this class or one above it. */
  public static Optional<Field> field(Class<?> start, String name) {
    return fields(start).stream().filter(field -> field.getName().equals(name)).findFirst();
  }

  /** Of its objects, those of the classes above it included. */
  public static List<Field> fields(Class<?> start) {
    List<Field> fields = new ArrayList<>();
    for (Class<?> type = start; type != null; type = type.getSuperclass()) {
      Collections.addAll(fields, type.getDeclaredFields());
    }
    fields.removeIf(field -> Modifier.isStatic(field.getModifiers()));
    fields.forEach(field -> field.setAccessible(true));
    return fields;
  }

  public static @Nullable Object get(Field field, Object target) {
    try {
      return field.get(target);
    } catch (IllegalAccessException e) {
      throw new LinkageError(field.getName(), e);
    }
  }

  public static void set(Field field, Object target, @Nullable Object value) {
    try {
      field.set(target, value);
    } catch (IllegalAccessException e) {
      throw new LinkageError(field.getName(), e);
    }
  }

  /** Makes an object of a subclass what the original is. */
  public static void copyFields(Object original, Object copy) {
    fields(original.getClass()).forEach(field -> set(field, copy, get(field, original)));
  }
}
