package ingot.bmc;

import java.util.concurrent.CompletionStage;

/** An open serial console. */
public interface SerialConsole {
    void send(byte[] input);

    /** Returns a stage that completes when either ingot or the BMC has ended the console. */
    CompletionStage<Void> ended();

    void close();
}
