package io.joinpilot.it.linkage;

import io.joinpilot.it.fixture.Jars;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;

/** The classes that a Java 8 runtime with a given class path has, read without loading them. */
final class ClassIndex implements AutoCloseable {
  /** In the JDK's ct.sym, a top folder's name lists the releases that its signatures hold for. */
  private static final Pattern JAVA_8_SIGNATURE = Pattern.compile("[^/]*8[^/]*/[^/]+/(.+)\\.sig");

  private final ZipFile signatures;
  private final Map<String, ZipEntry> java8 = new HashMap<>();
  private final URLClassLoader jars;
  private final Map<String, Optional<ClassNode>> known = new HashMap<>();

  ClassIndex(List<Path> classPath) throws IOException {
    signatures = new ZipFile(Path.of(System.getProperty("java.home"), "lib", "ct.sym").toFile());
    for (ZipEntry entry : signatures.stream().toList()) {
      Matcher signature = JAVA_8_SIGNATURE.matcher(entry.getName());
      if (signature.matches()) {
        java8.put(signature.group(1), entry);
      }
    }
    jars = Jars.open(classPath);
  }

  Optional<ClassNode> find(String name) {
    return known.computeIfAbsent(name, this::read);
  }

  /** The class and all that it extends or implements. */
  List<ClassNode> lineage(ClassNode type) {
    List<ClassNode> lineage = new ArrayList<>(List.of(type));
    Stream.concat(Stream.ofNullable(type.superName), type.interfaces.stream())
        .flatMap(parent -> find(parent).stream())
        .forEach(parent -> lineage.addAll(lineage(parent)));
    return lineage;
  }

  private Optional<ClassNode> read(String name) {
    URL inJar = jars.findResource(name + ".class");
    if (!java8.containsKey(name) && inJar == null) {
      return Optional.empty();
    }
    try (InputStream in =
        java8.containsKey(name) ? signatures.getInputStream(java8.get(name)) : inJar.openStream()) {
      ClassNode type = new ClassNode();
      new ClassReader(in).accept(type, ClassReader.SKIP_CODE);
      return Optional.of(type);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() throws IOException {
    signatures.close();
    jars.close();
  }
}
