package io.joinpilot.log;

import java.util.ArrayList;
import java.util.List;

/** The choice that a conditional stage made at run time. */
public final class BranchRecord extends LogRecord {
  public String stage = "";
  public List<String> chosen = new ArrayList<>();
  public List<String> skipped = new ArrayList<>();
  public String reason = "";

  public BranchRecord() {
    super("branch");
  }
}
