package io.joinpilot.log;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.fs.FileUtil;

/** A local folder. Hadoop's own class would add .crc files, and set a file's mode too late. */
final class LocalStore implements LogStore {
  private static final String MODE = "unix:mode";
  private static final FileAttribute<?> OWNER_ONLY =
      PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));

  private final LogFolder folder;

  LocalStore(LogFolder folder) {
    this.folder = folder;
  }

  @Override
  public OutputStream create(LocalDate day, String name) throws IOException {
    createFile(local(folder.day(day)).resolve(name));
    return append(day, name);
  }

  private void createFile(Path file) throws IOException {
    Path root = local(folder.root());
    makeFolder(root, NEW_FOLDER_MODE);
    makeFolder(Objects.requireNonNull(file.getParent()), (Integer) Files.getAttribute(root, MODE));
    // The mode given at creation is cut by the umask, so it takes a second step.
    Files.setAttribute(Files.createFile(file, OWNER_ONLY), MODE, (int) FILE_MODE);
  }

  @Override
  public Optional<List<String>> read(String path) throws IOException {
    Path file = local(folder.root()).resolve(path);
    try {
      return Optional.of(SideFiles.lines(Files.newInputStream(file)));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  @Override
  public void add(String path, List<String> lines) throws IOException {
    Path file = local(folder.root()).resolve(path);
    Path draft = file.resolveSibling(SideFiles.draftName());
    createFile(draft);
    try {
      Files.move(Files.write(draft, lines), file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  @Override
  public List<String> list(String name) {
    String[] names = local(folder.root()).resolve(name).toFile().list();
    return names == null ? Collections.emptyList() : Arrays.asList(names);
  }

  @Override
  public OutputStream append(LocalDate day, String name) throws IOException {
    return Files.newOutputStream(local(folder.day(day)).resolve(name), StandardOpenOption.APPEND);
  }

  @Override
  public void delete(String name) throws IOException {
    if (!FileUtil.fullyDelete(local(folder.root()).resolve(name).toFile())) {
      throw new IOException("cannot remove " + name);
    }
  }

  @Override
  public Duration pause() {
    return Duration.ZERO;
  }

  @Override
  public void close() {}

  private static void makeFolder(Path path, int mode) throws IOException {
    if (Files.isDirectory(path)) {
      return;
    }
    try {
      Files.createDirectories(path.getParent());
      Files.setAttribute(Files.createDirectory(path), MODE, mode);
    } catch (FileAlreadyExistsException e) {
      // Another server may have been quicker.
      if (!Files.isDirectory(path)) {
        throw new IOException(e.getFile() + " is not a folder", e);
      }
    }
  }

  private static Path local(org.apache.hadoop.fs.Path path) {
    return new File(path.toUri()).toPath();
  }
}
