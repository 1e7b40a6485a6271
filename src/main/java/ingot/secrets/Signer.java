package ingot.secrets;

/** Derives values that only the holder of the key can make. */
public interface Signer {
    /** 64 hex digits, different for every purpose and text. */
    String sign(String purpose, String text);
}
