package io.joinpilot.hive.expr;

/** A call, aggregate or window whose result may depend on whether it runs vectorized. */
final class Doubt {
  /** Its function's name, for a reason. */
  final String name;

  /** Its function and the types of its arguments, which no change of plan alters. */
  final String kind;

  /** With its literals and the names of its columns, which tell it from others of its kind. */
  final String text;

  /** Whether vectorized code may leave a result that its type cannot hold. */
  final boolean narrow;

  /** Converting a join renames the columns in its ON filters, maybe to another call's text. */
  final boolean mayBeRenamed;

  Doubt(String name, String kind, String text, boolean narrow) {
    this(name, kind, text, narrow, false);
  }

  Doubt(String name, String kind, String text, boolean narrow, boolean mayBeRenamed) {
    this.mayBeRenamed = mayBeRenamed;
    this.name = name;
    this.kind = kind;
    this.text = kind + text;
    this.narrow = narrow;
  }
}
