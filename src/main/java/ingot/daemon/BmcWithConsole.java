package ingot.daemon;

import ingot.bmc.Bmc;
import ingot.bmc.Diagnosis;
import ingot.bmc.FirmwareFile;
import ingot.bmc.SerialConsole;
import ingot.fleet.BootMode;
import ingot.fleet.FirmwareSpec;
import ingot.status.Power;
import ingot.status.report.BiosReading;
import ingot.status.report.Greeting;
import ingot.status.report.Inventory;
import ingot.status.report.PowerAndHealth;
import ingot.status.report.UpdateStatus;
import java.net.URI;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The driver of a host with a {@code bmc.console}. Only the console goes to {@code ipmi}. */
record BmcWithConsole(Bmc control, Bmc ipmi, ConsoleLogins.Guard login) implements Bmc {
    @Override
    public CompletionStage<SerialConsole> console(Consumer<byte[]> output) {
        return login.open(() -> ipmi.console(output));
    }

    @Override
    public CompletionStage<Void> close() {
        return control.close().runAfterBoth(ipmi.close(), () -> {});
    }

    @Override
    public CompletionStage<Greeting> greet() {
        return control.greet();
    }

    @Override
    public CompletionStage<Void> changePassword(String password) {
        return control.changePassword(password);
    }

    @Override
    public CompletionStage<PowerAndHealth> vitals() {
        return control.vitals();
    }

    @Override
    public CompletionStage<Power> power() {
        return control.power();
    }

    @Override
    public CompletionStage<Inventory> inventory() {
        return control.inventory();
    }

    @Override
    public CompletionStage<Inventory> inventoryWithOneLogin() {
        return control.inventoryWithOneLogin();
    }

    @Override
    public CompletionStage<Void> setPower(PowerCommand command) {
        return control.setPower(command);
    }

    @Override
    public CompletionStage<ReadBack> bootOnce(BootDevice device, BootMode mode) {
        return control.bootOnce(device, mode);
    }

    @Override
    public CompletionStage<ReadBack> bootOnceFrom(URI url) {
        return control.bootOnceFrom(url);
    }

    @Override
    public CompletionStage<Void> endOverride() {
        return control.endOverride();
    }

    @Override
    public CompletionStage<Void> insertMedia(URI url) {
        return control.insertMedia(url);
    }

    @Override
    public CompletionStage<Void> ejectMedia(String fileName) {
        return control.ejectMedia(fileName);
    }

    @Override
    public CompletionStage<BiosReading> bios(Map<String, String> declared) {
        return control.bios(declared);
    }

    @Override
    public CompletionStage<BiosReading> stageBios(Map<String, String> declared) {
        return control.stageBios(declared);
    }

    @Override
    public CompletionStage<UpdateStatus> updateReadiness(FirmwareSpec.Part part, FirmwareFile file) {
        return control.updateReadiness(part, file);
    }

    @Override
    public CompletionStage<UpdateStatus> flash(FirmwareSpec.Part part, FirmwareFile file) {
        return control.flash(part, file);
    }

    @Override
    public CompletionStage<UpdateStatus> updateStatus(@Nullable String task, String baseline) {
        return control.updateStatus(task, baseline);
    }

    @Override
    public CompletionStage<Void> restartBmc() {
        return control.restartBmc();
    }

    @Override
    public CompletionStage<Diagnosis> diagnose() {
        return control.diagnose();
    }
}
