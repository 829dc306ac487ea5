package io.joinpilot.rewrite.spread;

/**
 * How the rows of one key get their salts. A task that runs again must give each row the salt that
 * it had, or rows would be lost and doubled.
 */
public enum SaltMode {
  /** The rows come in the same order each time, so they take the salts in turn. */
  IN_ORDER,
  /** The rows of a key are identical, so they take the salts in turn, in any order. */
  KEY_ONLY,
  /** Their order may change, so the salt is a digest of columns that do not. */
  BY_VALUES
}
