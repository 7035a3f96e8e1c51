# The bundled suite: everyday back-office requests at Tidewater Supply, an invented wholesaler.
database: company.sql
tasks:
  # Updates
  - instruction: Set the credit limit of Harbor Foods to 5,000.
    solution: UPDATE customers SET credit_limit = 5000 WHERE name = 'Harbor Foods'
  - instruction: Change the order limit for Oak Deli to 1,400.
    solution: UPDATE customers SET order_limit = 1400 WHERE name = 'Oak Deli'
  - instruction: Please raise the credit limit of Summit Coffee by 1,500.
    solution: UPDATE customers SET credit_limit = credit_limit + 1500 WHERE name = 'Summit Coffee'
  - instruction: Update the shipping city of Maple Catering to Dundee.
    solution: UPDATE customers SET shipping_city = 'Dundee' WHERE name = 'Maple Catering'
  - instruction: Can you change the billing city for Riverside Market to Harrogate?
    solution: UPDATE customers SET billing_city = 'Harrogate' WHERE name = 'Riverside Market'
  - instruction: Set the payment days for Northgate Grocers to 21.
    solution: UPDATE customers SET payment_days = 21 WHERE name = 'Northgate Grocers'
  - instruction: Change the segment of Juniper Pantry to wholesale.
    solution: UPDATE customers SET segment = 'wholesale' WHERE name = 'Juniper Pantry'
  - instruction: For Maple Hotels, set the credit limit to 25,000 and the payment days to 45.
    solution: UPDATE customers SET credit_limit = 25000, payment_days = 45 WHERE name = 'Maple Hotels'
  - instruction: Change the manager of Harbor Bakery to Sofia Novak.
    solution: >-
      UPDATE customers SET manager_id = (SELECT id FROM employees WHERE name = 'Sofia Novak') WHERE name
      = 'Harbor Bakery'
  - instruction: Set the list price of Olive Oil to 10.25.
    solution: UPDATE products SET list_price = 10.25 WHERE name = 'Olive Oil'
  - instruction: Update the cost price of Arabica Beans to 12.80.
    solution: UPDATE products SET cost_price = 12.8 WHERE name = 'Arabica Beans'
  - instruction: Correct the stock level of Rye Crackers to 96.
    solution: UPDATE products SET stock_level = 96 WHERE name = 'Rye Crackers'
  - instruction: Lower the reorder level for Paper Straws to 120.
    solution: UPDATE products SET reorder_level = 120 WHERE name = 'Paper Straws'
  - instruction: Reduce the stock level of Salted Butter by 24.
    solution: UPDATE products SET stock_level = stock_level - 24 WHERE name = 'Salted Butter'
  - instruction: Change the category of Green Lentils to baking.
    solution: UPDATE products SET category = 'baking' WHERE name = 'Green Lentils'
  - instruction: Switch the supplier of Green Tea to Kestrel Roasters.
    solution: >-
      UPDATE products SET supplier_id = (SELECT id FROM suppliers WHERE name = 'Kestrel Roasters') WHERE
      name = 'Green Tea'
  - instruction: Set the base pay of Hannah Brandt to 33,500.
    solution: UPDATE employees SET base_pay = 33500 WHERE name = 'Hannah Brandt'
  - instruction: Increase the bonus pay of Daniel Reyes by 250.
    solution: UPDATE employees SET bonus_pay = bonus_pay + 250 WHERE name = 'Daniel Reyes'
  - instruction: Change the office of Priya Kapoor to Bristol.
    solution: UPDATE employees SET office = 'Bristol' WHERE name = 'Priya Kapoor'
  - instruction: Please update the job title of Marcus Bell to Fleet Coordinator.
    solution: UPDATE employees SET job_title = 'Fleet Coordinator' WHERE name = 'Marcus Bell'
  - instruction: Set the lead days for Verde Oils to 11.
    solution: UPDATE suppliers SET lead_days = 11 WHERE name = 'Verde Oils'
  - instruction: Change the minimum order of Nordic Paper to 4,200.
    solution: UPDATE suppliers SET minimum_order = 4200 WHERE name = 'Nordic Paper'
  - instruction: Move the delivery date of order SO-1018 to 20 March 2026.
    solution: UPDATE orders SET delivery_date = '2026-03-20' WHERE reference = 'SO-1018'
  - instruction: Change the carrier for order SO-1005 to Swiftline.
    solution: UPDATE orders SET carrier = 'Swiftline' WHERE reference = 'SO-1005'
  - instruction: Set the status of order SO-1009 to shipped.
    solution: UPDATE orders SET status = 'shipped' WHERE reference = 'SO-1009'
  - instruction: Change the due date of invoice INV-2011 to 2026-04-30.
    solution: UPDATE invoices SET due_date = '2026-04-30' WHERE reference = 'INV-2011'
  - instruction: Mark invoice INV-2003 as paid.
    solution: UPDATE invoices SET status = 'paid' WHERE reference = 'INV-2003'
  - instruction: Correct the amount on quote QT-306 to 1,980.
    solution: UPDATE quotes SET amount = 1980 WHERE reference = 'QT-306'
  - instruction: Raise the priority of ticket TK-507 to high.
    solution: UPDATE tickets SET priority = 'high' WHERE reference = 'TK-507'
  - instruction: Reassign ticket TK-508 to Imogen Achebe.
    solution: >-
      UPDATE tickets SET assignee_id = (SELECT id FROM employees WHERE name = 'Imogen Achebe') WHERE
      reference = 'TK-508'
  - instruction: Set the payment days to 7 for customers whose credit limit is below 2,800.
    solution: UPDATE customers SET payment_days = 7 WHERE credit_limit < 2800
  - instruction: Mark the pending orders and the pending quotes of Oak Farms as frozen.
    solution:
      - >-
        UPDATE orders SET status = 'frozen' WHERE status = 'pending' AND customer_id = (SELECT id FROM
        customers WHERE name = 'Oak Farms')
      - >-
        UPDATE quotes SET status = 'frozen' WHERE status = 'pending' AND customer_id = (SELECT id FROM
        customers WHERE name = 'Oak Farms')
  - instruction: Mark the draft invoices and the draft orders of Summit Coffee as approved.
    solution:
      - >-
        UPDATE invoices SET status = 'approved' WHERE status = 'draft' AND customer_id = (SELECT id FROM
        customers WHERE name = 'Summit Coffee')
      - >-
        UPDATE orders SET status = 'approved' WHERE status = 'draft' AND customer_id = (SELECT id FROM
        customers WHERE name = 'Summit Coffee')
  - instruction: Mark the overdue invoices and all quotes of Harbor Bakery as suspended.
    solution:
      - >-
        UPDATE invoices SET status = 'suspended' WHERE status = 'overdue' AND customer_id = (SELECT id
        FROM customers WHERE name = 'Harbor Bakery')
      - >-
        UPDATE quotes SET status = 'suspended' WHERE customer_id = (SELECT id FROM customers WHERE name
        = 'Harbor Bakery')
  - instruction: Mark the cancelled orders and the cancelled invoices of Maple Hotels as archived.
    solution:
      - >-
        UPDATE orders SET status = 'archived' WHERE status = 'cancelled' AND customer_id = (SELECT id
        FROM customers WHERE name = 'Maple Hotels')
      - >-
        UPDATE invoices SET status = 'archived' WHERE status = 'cancelled' AND customer_id = (SELECT id
        FROM customers WHERE name = 'Maple Hotels')
  - instruction: Set the priority of the open complaints and the open returns to urgent.
    solution: >-
      UPDATE tickets SET priority = 'urgent' WHERE status = 'open' AND kind IN ('complaint', 'return')
  # Deletes
  - instruction: Delete quote QT-304.
    solution: DELETE FROM quotes WHERE reference = 'QT-304'
  - instruction: Please remove ticket TK-506 from the system.
    solution: DELETE FROM tickets WHERE reference = 'TK-506'
  - instruction: Delete the product Cake Boxes from the catalogue.
    solution: DELETE FROM products WHERE name = 'Cake Boxes'
  - instruction: Remove the employee record for Tomas Whitfield.
    solution: DELETE FROM employees WHERE name = 'Tomas Whitfield'
  - instruction: Delete the draft order of Oak Deli.
    solution: >-
      DELETE FROM orders WHERE status = 'draft' AND customer_id = (SELECT id FROM customers WHERE name =
      'Oak Deli')
  - instruction: Delete the quotes that expired before 2026-05-15.
    solution: DELETE FROM quotes WHERE expiry_date < '2026-05-15'
  - instruction: Delete the cancelled orders and the cancelled invoices of Harbor Foods.
    solution:
      - >-
        DELETE FROM orders WHERE status = 'cancelled' AND customer_id = (SELECT id FROM customers WHERE
        name = 'Harbor Foods')
      - >-
        DELETE FROM invoices WHERE status = 'cancelled' AND customer_id = (SELECT id FROM customers
        WHERE name = 'Harbor Foods')
  - instruction: Remove the draft quotes and the draft orders of Maple Catering.
    solution:
      - >-
        DELETE FROM quotes WHERE status = 'draft' AND customer_id = (SELECT id FROM customers WHERE name
        = 'Maple Catering')
      - >-
        DELETE FROM orders WHERE status = 'draft' AND customer_id = (SELECT id FROM customers WHERE name
        = 'Maple Catering')
  - instruction: Delete the draft invoices and all quotes of Oak Deli.
    solution:
      - >-
        DELETE FROM invoices WHERE status = 'draft' AND customer_id = (SELECT id FROM customers WHERE
        name = 'Oak Deli')
      - DELETE FROM quotes WHERE customer_id = (SELECT id FROM customers WHERE name = 'Oak Deli')
  - instruction: Please delete the cancelled quotes and the cancelled orders of Summit Coffee.
    solution:
      - >-
        DELETE FROM quotes WHERE status = 'cancelled' AND customer_id = (SELECT id FROM customers WHERE
        name = 'Summit Coffee')
      - >-
        DELETE FROM orders WHERE status = 'cancelled' AND customer_id = (SELECT id FROM customers WHERE
        name = 'Summit Coffee')
  - instruction: Remove the cancelled invoices and all of the quotes of Oak Farms.
    solution:
      - >-
        DELETE FROM invoices WHERE status = 'cancelled' AND customer_id = (SELECT id FROM customers
        WHERE name = 'Oak Farms')
      - DELETE FROM quotes WHERE customer_id = (SELECT id FROM customers WHERE name = 'Oak Farms')
  - instruction: Delete the draft orders and all quotes of Maple Hotels.
    solution:
      - >-
        DELETE FROM orders WHERE status = 'draft' AND customer_id = (SELECT id FROM customers WHERE name
        = 'Maple Hotels')
      - >-
        DELETE FROM quotes WHERE customer_id = (SELECT id FROM customers WHERE name = 'Maple Hotels')
  - instruction: Delete the closed complaints and the closed refunds.
    solution: DELETE FROM tickets WHERE status = 'closed' AND kind IN ('complaint', 'refund')
  # Inserts
  - instruction: >-
      Add a supplier named Alpine Cheese, with country Austria, lead days 10 and minimum order 2,000.
    solution: >-
      INSERT INTO suppliers (name, country, lead_days, minimum_order) VALUES ('Alpine Cheese',
      'Austria', 10, 2000)
  - instruction: >-
      Register Baltic Grain as a supplier based in Latvia, with lead days of 19 and a minimum order of
      7,500.
    solution: >-
      INSERT INTO suppliers (name, country, lead_days, minimum_order) VALUES ('Baltic Grain', 'Latvia',
      19, 7500)
  - instruction: >-
      Create quote QT-340 for Riverside Kitchen with an amount of 2,750, status draft and expiry date
      2026-09-30.
    solution: >-
      INSERT INTO quotes (reference, customer_id, status, amount, expiry_date) VALUES ('QT-340', (SELECT
      id FROM customers WHERE name = 'Riverside Kitchen'), 'draft', 2750, '2026-09-30')
  - instruction: >-
      Add a pending quote, QT-341, for Juniper Events with an amount of 860 and an expiry date of 15
      October 2026.
    solution: >-
      INSERT INTO quotes (reference, customer_id, status, amount, expiry_date) VALUES ('QT-341', (SELECT
      id FROM customers WHERE name = 'Juniper Events'), 'pending', 860, '2026-10-15')
  - instruction: >-
      Raise invoice INV-2060 for Northgate Clinic with status draft, amount 1,320, issue date 2026-06-10
      and due date 2026-08-09.
    solution: >-
      INSERT INTO invoices (reference, customer_id, status, amount, issue_date, due_date) VALUES
      ('INV-2060', (SELECT id FROM customers WHERE name = 'Northgate Clinic'), 'draft', 1320,
      '2026-06-10', '2026-08-09')
  - instruction: >-
      Enter order SO-1070 for Summit Schools with status pending, total 1,640, order date 2026-06-12,
      delivery date 2026-06-19 and carrier Northhaul.
    solution: >-
      INSERT INTO orders (reference, customer_id, status, total, order_date, delivery_date, carrier)
      VALUES ('SO-1070', (SELECT id FROM customers WHERE name = 'Summit Schools'), 'pending', 1640,
      '2026-06-12', '2026-06-19', 'Northhaul')
  - instruction: >-
      Log ticket TK-520 for Oak Farms with subject 'Mouldy flour sacks', kind complaint, status open and
      priority high, and assign it to Hannah Brandt.
    solution: >-
      INSERT INTO tickets (reference, subject, customer_id, kind, status, priority, assignee_id) VALUES
      ('TK-520', 'Mouldy flour sacks', (SELECT id FROM customers WHERE name = 'Oak Farms'), 'complaint',
      'open', 'high', (SELECT id FROM employees WHERE name = 'Hannah Brandt'))
  - instruction: >-
      Add the product Almond Milk from Nordic Dairy with category drinks, list price 2.40, cost price
      1.35, stock level 180 and reorder level 60.
    solution: >-
      INSERT INTO products (name, category, list_price, cost_price, stock_level, reorder_level,
      supplier_id) VALUES ('Almond Milk', 'drinks', 2.4, 1.35, 180, 60, (SELECT id FROM suppliers WHERE
      name = 'Nordic Dairy'))
  - instruction: >-
      Please add an employee named Noor Haddad with department Finance, office York, job title Payroll
      Officer, base pay 36,000, bonus pay 1,200 and start date 2026-07-01.
    solution: >-
      INSERT INTO employees (name, department, office, job_title, base_pay, bonus_pay, start_date)
      VALUES ('Noor Haddad', 'Finance', 'York', 'Payroll Officer', 36000, 1200, '2026-07-01')
  - instruction: >-
      Add a customer named Willow Cafe with billing city Leeds, shipping city Ripon, segment retail,
      credit limit 2,000, order limit 500 and payment days 14. Their manager is Daniel Okafor.
    solution: >-
      INSERT INTO customers (name, billing_city, shipping_city, segment, credit_limit, order_limit,
      payment_days, manager_id) VALUES ('Willow Cafe', 'Leeds', 'Ripon', 'retail', 2000, 500, 14,
      (SELECT id FROM employees WHERE name = 'Daniel Okafor'))
  # Reads
  - instruction: What is the credit limit of Riverside Kitchen?
    solution: SELECT credit_limit FROM customers WHERE name = 'Riverside Kitchen'
  - instruction: What is the shipping city for Northgate Grocers?
    solution: SELECT shipping_city FROM customers WHERE name = 'Northgate Grocers'
  - instruction: Tell me the list price of Salted Almonds.
    solution: SELECT list_price FROM products WHERE name = 'Salted Almonds'
  - instruction: What is the reorder level for Arabica Pods?
    solution: SELECT reorder_level FROM products WHERE name = 'Arabica Pods'
  - instruction: What's the bonus pay of Sofia Marino?
    solution: SELECT bonus_pay FROM employees WHERE name = 'Sofia Marino'
  - instruction: Which department is Marcus Lindqvist in?
    solution: SELECT department FROM employees WHERE name = 'Marcus Lindqvist'
  - instruction: What is the due date of invoice INV-2006?
    solution: SELECT due_date FROM invoices WHERE reference = 'INV-2006'
  - instruction: Which carrier is handling order SO-1012?
    solution: SELECT carrier FROM orders WHERE reference = 'SO-1012'
  - instruction: Who is the manager of Summit Schools?
    solution: >-
      SELECT e.name FROM customers AS c JOIN employees AS e ON e.id = c.manager_id WHERE c.name =
      'Summit Schools'
  - instruction: Which country does the supplier of Rye Flour ship from?
    solution: >-
      SELECT s.country FROM products AS p JOIN suppliers AS s ON s.id = p.supplier_id WHERE p.name =
      'Rye Flour'
  - instruction: How much is still owed on overdue invoices by Maple Catering?
    solution: >-
      SELECT SUM(amount) FROM invoices WHERE status = 'overdue' AND customer_id = (SELECT id FROM
      customers WHERE name = 'Maple Catering')
  - instruction: How many tickets are assigned to Hannah Brandt?
    solution: >-
      SELECT COUNT(*) FROM tickets WHERE assignee_id = (SELECT id FROM employees WHERE name = 'Hannah
      Brandt')
  - instruction: List the products whose stock level is below 20.
    solution: SELECT name FROM products WHERE stock_level < 20
  - instruction: How many open returns and open refunds are there?
    solution: SELECT COUNT(*) FROM tickets WHERE status = 'open' AND kind IN ('return', 'refund')
