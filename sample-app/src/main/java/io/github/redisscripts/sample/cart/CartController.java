package io.github.redisscripts.sample.cart;

import io.github.redisscripts.sample.Id;
import io.github.redisscripts.sample.cart.Warehouses.Checkout;
import jakarta.validation.Valid;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Positive;
import jakarta.validation.constraints.Size;
import java.util.List;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

@RestController
@RequestMapping("/warehouses/{warehouse}")
class CartController {

    private final Warehouses warehouses;

    CartController(Warehouses warehouses) {
        this.warehouses = warehouses;
    }

    @PostMapping("/stock/{sku}")
    Level receive(
            @PathVariable @Id String warehouse, @PathVariable @Id String sku, @RequestParam @Positive int quantity) {
        return new Level(warehouses.receive(warehouse, sku, quantity));
    }

    @GetMapping("/stock/{sku}")
    Level show(@PathVariable @Id String warehouse, @PathVariable @Id String sku) {
        return new Level(warehouses.level(warehouse, sku));
    }

    @PostMapping("/orders")
    @ResponseStatus(HttpStatus.CREATED)
    Checkout checkOut(
            @PathVariable @Id String warehouse,
            @RequestBody @Size(min = 1, max = 100) List<@NotNull @Valid Line> lines) {
        Checkout checkout = warehouses.checkOut(warehouse, lines);
        if (checkout instanceof Checkout.TooFew tooFew) {
            ResponseStatusException refusal = new ResponseStatusException(HttpStatus.CONFLICT);
            refusal.setTitle("Not enough in stock");
            refusal.getBody().setProperty("sku", tooFew.sku());
            refusal.getBody().setProperty("available", tooFew.available());
            throw refusal;
        }
        return checkout;
    }

    record Level(long remaining) {}
}
