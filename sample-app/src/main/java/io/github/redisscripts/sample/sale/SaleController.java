package io.github.redisscripts.sample.sale;

import io.github.redisscripts.sample.Id;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Positive;
import java.time.Duration;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

@RestController
@RequestMapping("/sales/{sku}")
class SaleController {

    private static final int MAX_SECONDS = 7 * 24 * 60 * 60;

    private final FlashSale sale;
    private final Sales sales;

    SaleController(FlashSale sale, Sales sales) {
        this.sale = sale;
        this.sales = sales;
    }

    @PutMapping
    @ResponseStatus(HttpStatus.CREATED)
    Stock open(
            @PathVariable @Id String sku,
            @RequestParam @Positive int stock,
            @RequestParam @Positive @Max(MAX_SECONDS) int seconds) {
        return switch (sales.open(sku, stock, Duration.ofSeconds(seconds))) {
            case CREATED -> new Stock(stock);
            case EXISTS -> throw new ResponseStatusException(HttpStatus.CONFLICT, "The sale is already open.");
            case NOT_CREATED -> throw new ResponseStatusException(HttpStatus.LOCKED, "The product is locked.");
        };
    }

    @GetMapping
    Stock show(@PathVariable @Id String sku) {
        return sales.remaining(sku)
                .map(Stock::new)
                .orElseThrow(() -> new ResponseStatusException(HttpStatus.NOT_FOUND, "No such sale is open."));
    }

    @PostMapping("/purchases")
    @ResponseStatus(HttpStatus.CREATED)
    Stock buy(
            @PathVariable @Id String sku,
            @RequestParam @Id String user,
            @RequestParam(defaultValue = "1") @Positive int quantity) {
        Purchase purchase = sale.buy(sku, user, quantity);
        if (purchase instanceof Purchase.Bought bought) {
            return new Stock(bought.remaining());
        }
        ResponseStatusException refusal = new ResponseStatusException(HttpStatus.CONFLICT);
        if (purchase instanceof Purchase.SoldOut soldOut) {
            refusal.setTitle("Sold out");
            refusal.getBody().setProperty("available", soldOut.available());
        } else {
            refusal.setTitle("Already bought");
        }
        throw refusal;
    }

    @PostMapping("/restocks")
    Stock restock(@PathVariable @Id String sku, @RequestParam @Positive int quantity) {
        return new Stock(sale.restock(sku, quantity));
    }

    @PostMapping("/deductions")
    Stock deduct(@PathVariable @Id String sku, @RequestParam @Positive int quantity) {
        return new Stock(sales.deduct(sku, quantity));
    }

    @ExceptionHandler(SaleClosedException.class)
    ProblemDetail closed() {
        return ProblemDetail.forStatusAndDetail(HttpStatus.GONE, "The sale is closed.");
    }

    @ExceptionHandler(OutOfStockException.class)
    ProblemDetail outOfStock() {
        return ProblemDetail.forStatusAndDetail(HttpStatus.CONFLICT, "There are not that many in stock.");
    }

    record Stock(long remaining) {}
}
