package ingot.secrets;

/** Decrypts age files that were encrypted to the daemon's key. */
public interface Decrypter {
    byte[] decrypt(String armored) throws Age.Failure;
}
