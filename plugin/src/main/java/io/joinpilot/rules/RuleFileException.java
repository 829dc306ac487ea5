package io.joinpilot.rules;

import io.joinpilot.join.Words;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;

/** A fault in a rule file. The message is one line: file, line where there is one, and cause. */
public final class RuleFileException extends Exception {
  private static final long serialVersionUID = 1;

  RuleFileException(String file, int line, String cause) {
    this(file + ":" + line, cause);
  }

  RuleFileException(String file, String cause) {
    super(Words.oneLine(file + ": " + cause));
  }

  public static RuleFileException unreadable(String file, Exception failure) {
    return new RuleFileException(file, "cannot be read: " + reason(failure));
  }

  private static String reason(Exception failure) {
    if (failure instanceof NoSuchFileException) {
      return "no such file";
    }
    if (failure instanceof AccessDeniedException) {
      return "permission denied";
    }
    String message = failure.getMessage();
    // A remote file system's message goes on with its stack trace.
    return message == null ? failure.getClass().getSimpleName() : message.split("\n", 2)[0];
  }
}
