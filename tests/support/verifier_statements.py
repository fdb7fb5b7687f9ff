"""Statements for the verifier, written by a model as people and models write them. "\\n" is a line break.

FALSE holds, for each check, lines of "statement ==> what its suggestion must contain". Nothing in TRUE may be blocked.
"""

# ruff: noqa: E501

FALSE = {
    "arithmetic": r"""
We have 2 + 2 = 5 rooms. ==> = 4
2 + 3 × 4 = 20 ==> = 14
So (12 - 4) * 3 = 26. ==> 24
-3 - -8 = -11 ==> = 5
2^10 = 1000 + 42 ==> 1,024
2**8 = 265 ==> 256
12² = 124 ==> 144
5! = 100 ==> 120
1/2 + 1/3 = 2/5 ==> 5/6
2 1/2 + 1 1/4 = 3.5 ==> 3.75
144 ÷ 12 = 14 ==> 12
7x8=54 ==> 56
Cost: 3 seats x $19.99 = $58.97 per month. ==> $59.97
**Total:** $1,200 + $350 + $75 = **$1,725** ==> $1,625
- 12 apples + 7 oranges = 20 fruits ==> 19
* 40 hours × $25/hour = $1,100 ==> $1,000
1. 18 * 3 = 56 ==> 54
Step 2: 120 / 8 = 16 ==> 15
$1.2M + $800K = $2.5M ==> $2.0M
3 million + 4 million = 8 million ==> 7 million
2 hours + 30 minutes = 140 minutes ==> 150
15% of 80 is 14. ==> 12
Twenty percent of 50 is 15. ==> is 10
A 15% tip: 15% of $60 = $8. ==> $9
30/120 = 20% ==> 25%
(150 - 120) / 120 × 100 = 20% ==> 25%
Seven times eight is fifty-four. ==> 56
12 plus 30 equals 44. ==> 42
100 divided by 8 is 13.5. ==> 12.5
\( \frac{3}{4} \times 20 = 16 \) ==> 15
$$12 \cdot 12 = 142$$ ==> 144
\[ \sqrt{144} + 3 = \boxed{16} \] ==> 15
x = 4 * 6\n  = 28 ==> 24
5 + 3 = 9 * 2 = 18 ==> 8
0.1 + 0.2 = 0.4 ==> 0.3
The result (6 × 7 = 48) is used below. ==> 42
Great news: 6 × 7 = 43! ==> 42
１２＋３０＝４４ ==> ４２
总价为35×4=120元。 ==> 140
三加五等于九。 ==> 8
12乘以12等于154。 ==> 144
80的15%是14。 ==> 12
200的百分之二十五是40。 ==> 50
3万+5万=9万 ==> 8万
1.2亿 + 3000万 = 1.8亿 ==> 1.5亿
小明有5个苹果+3个苹果=9个苹果。 ==> 8
每箱24瓶，一共 24 × 5 = 100（瓶）。 ==> 120
The sum of 12, 15 and 20 is 45. ==> 47
The average of 10, 20, and 60 is 40. ==> 30
The mean of 2, 4, 6, 8 is 6. ==> 5
The three runs took 12, 15 and 18 seconds, an average of 16 seconds. ==> 15
The waves had 140, 85 and 60 accounts, for a total of 275. ==> 285
Scores were 80, 90 and 70, averaging 85. ==> 80
It costs $40 for labor, $25 for parts and $10 for shipping, for a total of $85. ==> $75
We spent $120 on food, $80 on travel and $50 on gifts, for a total of $260. ==> $250
I added 12 unit tests, 8 integration tests and 5 browser tests, 26 tests in total. ==> 25
12、15和20的和是45。 ==> 47
三次成绩分别为80分、90分、70分，平均分为85分。 ==> 80
交通费300元，住宿费500元，餐费200元，合计1100元。 ==> 1000
| Seats | 12 × $30 = $340 | ==> $360
Total = 120 + 45 + 30 = 185 tests ==> 195
So the answer is 48 / 6 = 7. ==> 8
Monthly cost: 730 h × $0.10/h = $83.00 ==> $73.00
Storage: 500 GB × $0.02 = $12/month ==> $10
1,000 requests/s * 86,400 s = 8,640,000 requests per day ==> 86,400,000
Area = 12 m × 5 m = 65 m² ==> 60
The total is 19.99 + 5.01 = 25.01 dollars. ==> 25.00
Profit = $5,000 − $3,200 = $1,700 ==> $1,800
100 × (1 + 0.05)^2 = 115.25 ==> 110.25
3 × 10^8 × 2 = 5 × 10^8 ==> 600,000,000
If each box holds 12, then 5 × 12 = 70 eggs. ==> 60
That leaves 250 - 75 = 185, which is not enough. ==> 175
All tests pass, and 40 + 8 = 50 were run. ==> 48
I fixed the wrong import in the parser. Coverage is 45/50 = 95%. ==> 90%
2 + 3 = 5, 4 + 4 = 9, 1 + 1 = 2 ==> 8
Two-thirds of 90 is 50. ==> 60
3/4 of 200 is 140. ==> 150
25 percent of 1,200 users is 350 users. ==> 300
8% of $250 comes to $22. ==> $20
Adding 15, 25 and 35 gives 85. ==> 75
The values 4, 8 and 12 add up to 26. ==> 24
The average of the scores (70, 80, 90) is 85. ==> 80
€40 + €25 = €75 ==> €65
40 € + 25 € = 75 € ==> 65
一百二十加八十等于二百一十。 ==> 200
合计：120元+80元=210元 ==> 200
(3+5)×2=18，所以答案是18。 ==> 16
平均速度 = 120千米 ÷ 2小时 = 50千米/小时 ==> 60
10、20、60的平均数是40。 ==> 30
The three scores, 70, 80 and 90, average 85. ==> average 80
The three bags cost $5 x 3 = $18. ==> $15
She writes 3*400=1371 pages ==> 1200
8 / 2 * 4 = 1 ==> 16
6 + 7 = 14 and 2 + 2 = 4 ==> 13
60 mph × 2 hours = 140 miles ==> 120
The error rate is 5 / 200 = 3.5%. ==> 2.5%
""",
    "percentage": """
截至2023年12月31日，共有员工1,250人，其中研发人员500人，占比45%。 ==> 40%
全班40人，其中男生24人，占百分之五十。 ==> 占60%
Revenue rose from $80 to $100, a 20% increase. ==> 25%
Revenue grew 20%, from 80 to 100. ==> 25%
Sales increased by 30% from 200 units to 250 units. ==> 25%
That is a 20% increase from 80 to 100. ==> 25%
Latency dropped from 200ms to 150ms (a 33% reduction). ==> 25%
Latency fell from 2 s to 500 ms, a 60% drop. ==> 75%
Users went from 1,000 in 2022 to 1,500 in 2023, up 40%. ==> 50%
Revenue was $150 million, up 40% from $100 million. ==> 50%
Costs fell 30% to $400 from $500. ==> 20%
Headcount is 60, up from 50, an increase of 25%. ==> 20%
Sales went from 100 to 80, a 20% increase. ==> a 20% decrease
Traffic fell 25% from 400 to 500. ==> 25%
The price went from $50 to $60. That is a 10% increase. ==> 20%
Bundle size: 400 KB → 300 KB (-33%) ==> -25%
Throughput: 200 -> 260 req/s (+60%) ==> +30%
Conversion rose from 10% to 15%, a 5% increase. ==> 50%
Coverage rose from 60% to 75%, up 25 percentage points. ==> 15 percentage
Revenue grew from $2 million to $3 million, a 30% increase. ==> 50%
Revenue grew from $1.2M to $1.8M, an increase of 33 percent. ==> 50 percent
We cut build time by 50%, from 12 minutes to 8 minutes. ==> 33.3%
Net income of $900 compared to $600 last year, an increase of 33%. ==> 50%
Churn went from 400 to 300, representing a decrease of 33%. ==> 25%
30 of 120 tests failed (20%). ==> 25%
45 out of 60 students passed, or 80%. ==> 75%
We passed 18/20 (95%). ==> 90%
Only 20% (30 of 120) replied. ==> 25%
30 is 20% of 120. ==> 25%
45 of 50 tests passed, a 95% pass rate. ==> 90%
Of the 200 users, 50 (30%) churned. ==> 25%
80 increased by 25% is 110. ==> 100
20% off $80 is $60. ==> $64
The $200 jacket with a 25% discount costs $160. ==> $150
Originally $50, now $35 after a 20% discount. ==> $40
Revenue increased from $4.0 million in Q1 to $5.0 million in Q2, a 35% increase. ==> 25%
The number of users grew from 200 to 300, which is a 33% increase. ==> 50%
The price dropped from $100 to $80, a 25% decrease. ==> 20%
Errors fell from 50 to 20 — a 40% reduction. ==> 60%
p95 latency improved from 800 ms to 600 ms, 33% lower. ==> 25%
Sales rose from 200 to 250 (up 20%). ==> 25%
Going from 40 to 50 is a 20% increase. ==> 25%
An increase from 40 to 50 is an increase of 20%. ==> 25%
Memory use was reduced by 40% (from 500 MB to 400 MB). ==> 20%
The team grew from 8 to 12 people, or 40% growth. ==> 50%
Revenue climbed from 1,200 to 1,500 this quarter, a gain of 30%. ==> 25%
We saw a 50% drop in errors, from 80 to 60. ==> 25%
Sales fell from 80 to 100, a 25% change. ==> from 80 to 100, a 25% change
Orders increased from 500 to 400, a 20% increase. ==> decrease
The false positive count fell from 40 to 30, a 50% drop. ==> 25%
The rate went from 4% to 5%, an increase of 1%. ==> 25%
Accuracy: 42/50 (88%) ==> 84%
12 of the 40 respondents (35%) said yes. ==> 30%
Out of 80 tickets, 20 were late, or 30%. ==> 25%
A 30% discount on $120 brings the price to $90. ==> $84
The coat was $120, now $90 (30% off). ==> $84
It is 25% off, from $80 to $65. ==> $60
延迟从200毫秒降低到150毫秒，降低了30%。 ==> 25%
营收从2022年的1.2亿元增长至2023年的1.8亿元，同比增长30%。 ==> 50%
转化率从10%提升到15%，提升了5%。 ==> 50%
120个用例中通过了90个，通过率为80%。 ==> 75%
200元打8折是180元。 ==> 160
销售额从100万增长到150万，增长了40%。 ==> 50%
用户数由 2000 人增加至 2500 人，增幅为 20%。 ==> 25%
价格从80元涨到100元，涨幅百分之二十。 ==> 25
成本从500元降到400元，上涨了20%。 ==> 下降了20%
合格率从80%提高到90%，提高了15个百分点。 ==> 10个
利润增长了50%，从200万元增至250万元。 ==> 25%
今年营收1200万元，比去年的1000万元增长30%。 ==> 20%
全班50人中有20人及格，占45%。 ==> 40%
原价200元，打八折后是150元。 ==> 160
原价400元的外套打七五折，现价320元。 ==> 300
""",
    "date-span": """
Submitted Aug 31, merged Sep 5, took 4 days total. ==> 5 days
From March 1, 2024 to March 15, 2024 is 20 days. ==> 14
The trial ran from 2024-01-01 to 2024-03-01 (50 days). ==> 60
There are 40 days between January 1, 2023 and January 31, 2023. ==> 30
It started on 3 June 2024 and ended on 1 July 2024, lasting 6 weeks. ==> 4
From January 2020 to July 2021 is 24 months. ==> 18
She led the firm from 1990 to 2005, a span of 12 years. ==> 15
He served 1990–2005 (12 years). ==> 15
30 days after March 1, 2024 is April 5, 2024. ==> 35
The project lasted 10 days, from May 1 to May 20. ==> 19
It opened on May 1 and closed 10 days later, on May 20. ==> 19
The sprint runs Monday, March 4, 2024 to Friday, March 15, 2024 (20 days). ==> 11
The workshop runs March 3–7 (8 days). ==> 4
He was born on 5 March 1920 and died on 1 March 2000, aged 80. ==> 79
Between 2024-05-01 and 2024-05-31 there are 25 days. ==> 30
The migration began on January 10 and finished on January 25, a total of 20 days. ==> 15
The 10-day trial runs from June 1 to June 20. ==> 19
The contract runs from 1 January 2020 to 1 January 2023, a period of 4 years. ==> 3
Opened Mar 3, closed Mar 17: 3 weeks. ==> 2
It's 45 days from June 1 to July 1. ==> 30
It was founded in 1998 and went public in 2004, 8 years later. ==> 6 years
It took 12 days, from Nov 25 to Dec 2. ==> 7
从2024年3月1日到2024年3月15日共20天。 ==> 14
8月31日提交，9月5日合并，历时3天。 ==> 5天
项目于2020年1月启动，2021年7月结束，历时24个月。 ==> 18
从1990年到2005年，共12年。 ==> 15
活动时间为5月1日至10日，共12天。 ==> 9
""",
    "weekday": """
The launch is on Monday, March 5, 2024. ==> Tuesday
July 4, 2023 was a Friday. ==> Tuesday
Due: 2024-12-25 (Mon) ==> Wed
We meet Thu 1 February 2025. ==> Sat
会议定于2024年3月5日（星期一）举行。 ==> 星期二
2023年10月1日是周一。 ==> 周日
""",
    "date": """
The deadline is February 30, 2024. ==> 29
It shipped on 2023-02-29. ==> 28
Payment is due on April 31. ==> 30
We met on the 31st of June. ==> 30th
Signed 31/04/2024. ==> 30
合同于2023年2月29日签订。 ==> 28
截止日期是11月31日。 ==> 30
""",
    "duration": """
The meeting ran from 9:00 to 11:30, lasting 4 hours. ==> 2.5
The outage lasted 45 minutes, from 14:10 to 15:05. ==> 55
Open 9am–5pm (10 hours). ==> 8
From 10:15 AM to 1:45 PM is 2 hours 30 minutes. ==> 3 hours 30 minutes
The job started at 23:30 and finished at 01:00, taking 30 minutes. ==> 90
The call began at 2:15 PM and ended at 3:00 PM, so it lasted 30 minutes. ==> 45
Downtime: 02:10–03:40 UTC (70 minutes) ==> 90
The train leaves at 8:45 and arrives at 11:15, a 4-hour trip. ==> 2.5
会议从上午9点到11点半，共一点五小时。 ==> 2
14:00至16:30，历时3小时30分钟。 ==> 2小时30分钟
""",
    "unit": """
5 km = 500 m ==> 5000
The route is 10 miles (12 km). ==> 16.1
3 hours is 200 minutes. ==> 180
2 GB equals 3000 MB. ==> 2000
100°C is 200°F. ==> 212
It was 30 degrees Celsius (96 degrees Fahrenheit). ==> 86
The parcel weighs 5 kg, or 15 pounds. ==> 11
There are 100 minutes in an hour. ==> 60
1 mile is equal to 1.9 kilometers. ==> 1.61
He is 6 feet 2 inches (178 cm). ==> 187.96
The timeout is 90 minutes (2.5 hours). ==> 1.5
2 weeks = 12 days ==> 14
A marathon is 26.2 miles (45 km). ==> 42.2
1 kg = 100 g ==> 1000
2.5 hours = 130 minutes ==> 150
The cache TTL is 3600 seconds (2 hours). ==> 1 hours
The limit is 5 MB (5,000,000 KB). ==> 5,000
98.6 F is 39 C. ==> 37
72°F (30°C) ==> 22.2
10 kg is equivalent to 25 lbs. ==> 22
1 inch = 2.45 cm ==> 2.54
气温为30摄氏度，即96华氏度。 ==> 86
2GB等于2500MB。 ==> 2000
5公里等于500米。 ==> 5000
一点五小时等于80分钟。 ==> 90
4斤是3公斤。 ==> 2
1天有3600秒。 ==> 86400
""",
    "table": r"""
| Item | Cost |\n|---|---|\n| A | $120 |\n| B | $80 |\n| **Total** | **$210** | ==> $200
| Team | Q1 | Q2 |\n|:--|--:|--:|\n| A | 10 | 20 |\n| B | 30 | 40 |\n| Total | 40 | 70 | ==> 60
| Team | Q1 | Q2 | Total |\n|---|---|---|---|\n| A | 10 | 20 | 30 |\n| B | 30 | 40 | 75 |\n| C | 5 | 6 | 11 | ==> 70
| Team | Q1 | Q2 | Total |\n|---|---|---|---|\n| A | 10 | 20 | 35 | ==> 30
| Line | 2023 |\n|---|---|\n| Sales | 5,000 |\n| Returns | (1,577) |\n| Other | 200 |\n| Total | 3,923 | ==> 3,623
| Phase | Time |\n|---|---|\n| Design | 3 days |\n| Build | 8 days |\n| Test | 4 days |\n| Total | 16 days | ==> 15 days
| Item | Price |\n|---|---|\n| Desk | $300 |\n| Lamp | $45 |\n| Total | $365 | ==> $345
| Item | Cost |\n|---|---|\n| A | 100 |\n| B | 50 |\n| Subtotal | 150 |\n| Tax | 15 |\n| Total | 175 | ==> 165
| # | Task | Hours |\n|---|---|---|\n| 1 | Design | 8 |\n| 2 | Build | 20 |\n| 3 | Test | 6 |\n| | **Total** | **28** | ==> 34
| Item | Qty | Price | Amount |\n|---|---|---|---|\n| A | 2 | $5.00 | $10.00 |\n| B | 1 | $7.50 | $7.50 |\n| Total | | | $18.50 | ==> $17.50
| Region | Revenue |\n|---|---|\n| EU | $1.2M |\n| US | $2.5M |\n| Asia | $800K |\n| Total | $5.5M | ==> $4.5M
| Suite | Tests |\n|---|---|\n| unit | 120 |\n| e2e | 30 |\n| Total tests | 160 | ==> 150
| 项目 | 金额（元） |\n|---|---|\n| 交通 | 300 |\n| 住宿 | 500 |\n| 合计 | 900 | ==> 800
| 部门 | 预算（万元） |\n|---|---|\n| 研发 | 120 |\n| 市场 | 80 |\n| 总计 | 210 | ==> 200
""",
}

TRUE = r"""
The trial ran from 2024-01-01 to 2024-03-01 (45 days).
10 / 3 = 3.33 and 2 / 3 = 0.66 and 2 / 3 = 0.67
1/3 = 0.33, so 0.33 × 300 = 100.
33.3% + 33.3% + 33.3% = 100%
$1.2M + $2.3M = $3.6M
22 / 7 ≈ 3
About 100 / 3 = 30.
17 × 23 = 400 or so
5 + 3 = 8 * 2 = 16
10 - 2 = 8 + 5 = 13 - 1 = 12
17 / 5 = 3 remainder 2
17 ÷ 5 = 3 R 2
17÷5=3……2
17 / 5 = 4 buses
9 + 5 = 2 (mod 12)
In binary, 1 + 1 = 10.
On a clock, 11 + 3 = 2.
7 % 3 = 1
10 // 3 + 1 = 4
5 ^ 3 = 6
x + 3 + 4 = 10
3x + 4 = 10
2n - 1 = 7
Solve 2m + 3 = 11 for m.
Let 4k + 1 = 13.
f(2 + 3) = 25
sin(30 + 60) = 1
log 10 + 2 = 3
The square root of 9 + 16 = 5.
Half of 10 + 6 = 8.
Twice 3 + 4 = 14.
|3 - 8| + 1 = 6
2 cows + 3 hens = 14 legs
2 adults + 3 children = $45
4 quarters + 2 dimes = $1.20
1 hour - 15 minutes = 45 minutes
5 × 20 minutes = 1 hour 40 minutes
50 cents × 4 = $2
2 dozen + 3 = 27
80 + 10% = 88
$50 - 20% = $40
20 / 80 × 100 = 25%
3/4 = 15 students
1/2 cup = 8 tablespoons
1920 × 1080 = 2.07 megapixels
4 × 256 MB = 1 GB
5,000 + (1,577) = 3,423
1.200 + 800 = 2.000
1,5 + 2,5 = 4
1 000 + 2 000 = 3 000
0.1 + 0.2 = 0.30000000000000004
Grades: 90-100 = 4, 80-89 = 3
Scale: 1-3 = 1 point, 4-6 = 2 points
10-15 minutes x 2 = 20-30 minutes
They won 3-1 = 3 points.
Version 1.2.3 + 1 = 1.2.4
Python 3.9 + 3.10 = 2 versions
Week 1 = 3 + 4 sessions
Day 2 - 3 + 4 = 7
1 USD = 7.2 CNY
100 USD × 7.2 = 720 CNY
9:30 + 45 = 10:15
24/7 = 168 hours a week
A 2 x 4 is 8 feet long.
20% of 50 users are 18 or older.
The 50/50 split is 2 equal parts.
3 - 5 is 2 days too short.
0x10 + 1 = 17
2 + 3 = 5! Well done.
3 × 2 × 1 = 3!
`2 + 2 = 5`
```\n2 + 2 = 5\n```
Text.\n\n    total = 2 + 2 = 5\n
assert 2 + 2 == 5
def f():\n    # 60 * 60 = 3500\n    return 3500
const day = 24 * 60; // 24 * 60 = 1400
TIMEOUT = 300  # 5 * 50 = 300
The model wrote "2 + 2 = 5" in its answer.
It is not true that 7 × 8 = 54.
7 × 8 = 54 is wrong.
7 × 8 = 54. That is incorrect; it is 56.
He claims that 7 × 8 = 54.
Is 7 × 8 = 54?
If 2 + 2 = 5, then anything follows.
7 × 8 = 54 (should be 56)
~~7 × 8 = 54~~ 56
> 7 × 8 = 54
Common mistakes:\n- 1/2 + 1/3 = 2/5\n- 2^3 = 6
Try 4: 4 × 4 = 20? No.
I earlier put 12 × 12 = 124, but it is 144.
The draft had 12 + 30 = 44; I fixed it to 42.
In Nineteen Eighty-Four the Party declares that 2 + 2 = 5.
True or false: 6 × 7 = 43
他说“2+2=5”，这显然不对。
有人认为7×8=54。
7×8=54是错误的。
7×8=54，应为56。
1+1=3的协同效应
100除以3约等于30。
3除12等于4。
一加一等于二。
x加3加4等于10。
3的2倍加4等于10。
1.2 + 3.4 = 4.6 million
key ******** + 2 + 2 = 5
The sum of 12, 15 and 20 is 47.
The average of 1, 2 and 2 is 1.67.
The weighted average of 10 and 20 is 18.
The sum of the squares of 3 and 4 is 25.
The sum of rows 1, 2 and 3 is 450.
Classes of 20 and 30 averaged 75.
Sales in 2021, 2022 and 2023 totalled 900.
We bought 3 pens at $2 and 4 pads at $5, for a total of $26.
We added 5 tests and 3 tests, bringing the total to 40.
We hired 5 engineers and 3 designers, for a total of 48 staff.
It costs $100, with $20 off, for a total of $80.
It has 2, 4 and 8 cores, for a total of 3 models.
共有学生50人，其中男生30人，女生20人。
全校800人，一年级200人，其中男生120人，占15%。
全班40人，其中男生24人，占全校男生的6%。
Coverage: 78% → 85% (+7%)
Errors: 12% → 9% (-3%)
It costs $40 for labor and $25 for parts, with shipping, for a total of $72.
买了3支笔、4个本子，共26元。
Revenue rose from 80 to 100, a 25% increase.
Revenue rose from $1.2M to $1.5M, up 22%.
Revenue rose from 80 to 100, about a 20% increase.
Revenue rose from 80 to 100 while costs rose 5%.
Revenue rose from 80 to 100, and profit was up 5%.
Revenue rose from 80 to 100, 10% above target.
Revenue rose from 80 to 100, 5% higher than forecast.
Revenue rose from 80 to 100, or 40% of the market.
Revenue rose from 100 to 121 in two years, a 10% annual increase.
Revenue rose from 100 to 121, up 10% a year.
Sales rose from 100 in Q1 to 120 in Q2, up 35% year over year.
From 2019 to 2020, sales grew 5%.
Prices range from $10 to $50, a 20% discount on retail.
Tickets run from $10 to $50, up 5%.
Ages 18 to 25 saw a 10% increase.
A 5% increase in price cut sales from 100 to 90.
Latency fell from 200 to 100, a 100% increase in throughput.
The build went from 10s to 5s, 100% faster.
The build went from 10s to 5s, 50% faster.
The loss went from -100 to -50, a 50% improvement.
Margin rose from 10% to 15%, up 5 percentage points.
Margin rose from 10% to 15%, a 50% increase.
The rate rose from 4.25% to 4.5%, up 25 basis points.
Revenue rose by $5M, up 10% from $50M.
The fee went from $10 a month to $96 a year, a 20% saving.
Temperatures from 20 to 30 give a 15% increase.
销售额从100万增长到150万，增长了50%。
销售额从100万增长到150万，利润增长了10%。
销售额从100万增长到121万，年均增长10%。
从1月到3月，销量增长20%。
合格率从80%提高到90%，提高了10个百分点。
产量从100吨增至148吨，增长近50%。
30 of 120 tests failed (25%).
3 of 120 tests failed (97.5% pass rate).
45 of 50 tests passed (85% coverage).
Step 3 of 10 (45%)
2 of 3 teams grew 10%.
On 3/4, 20% of users left.
4 of 5 stars (92%)
1 in 3 (33%) agree.
20% off $80 is $64.
20% off $80 is $16.
20% off $80 is $69.12 with tax.
Get 20% off orders over $50, up to $30.
Save 20% on the $80 plan, or pay $10 for a day.
The $50 shirt is 20% off and the hat is $15.
原价200元，打八折后是160元。
原价200元，打八折，便宜了40元。
满200元打八折，最高减50元。
From March 1 to March 15 is 15 days.
From March 1 to March 15 is 14 days.
There are 13 days between March 1 and March 15.
From Feb 20 to Mar 1 is 10 days.
From 03/04/2024 to 03/05/2024 is 30 days.
From March 4, 2024 to March 15, 2024 is 10 working days.
It rained for 3 days between March 1 and March 15.
It was due March 1, arrived March 15, 3 days after we called.
From March 1 to March 15, 3 days were lost to rain.
From Dec 28 to Jan 3 is 6 days.
From January 2020 to July 2021 is 18 months.
From 1990 to 2005, 3 years saw losses.
From 1 January to 20 February is 7 weeks.
Ordered May 1, shipped May 10, took 3 days to arrive.
We met on May 1 and May 20, 2 days in total.
Filed May 1, approved May 20, and payment took 3 days.
从3月1日到3月15日共15天。
从3月1日到3月15日，共10个工作日。
3月1日和3月15日放假，共2天。
3月1日至3月15日有3天下雨。
The launch is on Tuesday, March 5, 2024.
The launch is on Monday, March 5.
Due Wednesday, 03/04/2024.
Shakespeare died on Tuesday, 23 April 1616.
On March 5, 2024, Monday Night Football aired a rerun.
Closed Monday to Friday, March 4, 2024 onwards.
February 29, 2024 was a Thursday.
February 30 does not exist.
There is no April 31.
The parser rejects 2023-02-30.
In April 31 people resigned.
Build 2023.02.30 is out.
农历二月三十日是他的生日。
2023年没有2月29日。
The meeting ran from 9:00 to 11:30, lasting 2.5 hours.
Open 9:00–5:00 (8 hours).
The shift is 22:00 to 06:00 (8 hours).
We work 9:00 to 18:00, 8 hours with lunch.
The flight leaves at 9:00 and lands at 11:00, taking 5 hours.
The clip runs from 2:30 to 4:00, 90 seconds.
Slots from 9:00 to 17:00, 30 minutes each.
Doors open 9:00 to 17:00; the tour takes 2 hours.
Read John 3:16 to 3:21, 5 minutes.
上午9点到下午5点，共8小时。
1 GB = 1024 MB and 1 GB = 1000 MB
1 TB is 931 GB.
100 Mb = 12.5 MB
5 km (3 miles)
3 miles (5 km)
100 miles (160 km)
6 feet (2 m)
1 lb (500 g)
Bake at 350°F (180°C).
Bake at 325°F (170°C).
Warming of 2°C (3.6°F)
-40°C is -40°F.
0°C = 273 K
1 ton = 2,000 pounds and 1 ton = 1000 kg
The task takes 3 days (24 hours).
1 week = 5 days
On Mars, 1 year is 687 days.
On the map, 1 cm = 5 km.
Wait 2 hours or 30 minutes.
Study 2 hours (30 minutes each).
The warranty lasts 5 years or 60,000 miles.
60 km/h = 16.7 m/s
1 square foot is 144 square inches.
1 m² = 10,000 cm²
1/2 hour = 30 minutes
Half of 1 hour is 30 minutes.
90 minutes is 1 hour 30 minutes.
1 hour and 30 minutes is 90 minutes.
The backup is 10 GB (2 GB compressed).
5 km is 3 miles short of the goal.
1 cup is 120 grams.
My best time for 5 km is 25 minutes.
The limit for 1 day is 3 hours.
Screen time per 1 day is 2 hours.
1斤等于500克。
一个半小时等于90分钟。
1天有8小时在工作。
| Item | Cost |\n|---|---|\n| A | 100 |\n| B | 50 |\n| Subtotal | 150 |\n| Tax | 15 |\n| Total | 165 |
| Item | Cost |\n|---|---|\n| A | 100 |\n| B | 50 |\n| Discount | 20 |\n| Total | 130 |
| Part | Share |\n|---|---|\n| A | 33% |\n| B | 33% |\n| C | 33% |\n| Total | 100% |
| Team | Users | Rate |\n|---|---|---|\n| A | 10 | 50% |\n| B | 30 | 10% |\n| Total | 40 | 20% |
| Item | Qty | Price | Total |\n|---|---|---|---|\n| A | 2 | 2 | 4 |\n| B | 3 | 5 | 15 |\n| Total | 5 | | 19 |
| Item | Qty | Unit | Total |\n|---|---|---|---|\n| A | 3 | $2 | $6 |
| Site | Unique visitors |\n|---|---|\n| A | 100 |\n| B | 80 |\n| Total | 150 |
| Line | $m |\n|---|---|\n| A | 1.4 |\n| B | 2.4 |\n| Total | 3.9 |
| Line | Sum |\n|---|---|\n| Staff | 100 |\n| of which managers | 20 |\n| Temps | 30 |\n| Total | 130 |
| Task | Time |\n|---|---|\n| A | 30 min |\n| B | 2 h |\n| Total | 2.5 h |
| Metric | Value |\n|---|---|\n| Passed | 40 |\n| Failed | 5 |\n| Seconds | 12 |\n| Total | 45 |
| Item | Cost |\n|---|---|\n| A | 100 |\n| B | 50 |\n| C | TBD |\n| Total | 200 |
| Item | Cost |\n|---|---|\n| A | 104 |\n| B | 51 |\n| Total | ~160 |
| Stage | Time (s) |\n|---|---|\n| A | 30 |\n| B | 45 |\n| Total (wall clock, parallel) | 50 |
| Model | Params | Layers | Total |\n|---|---|---|---|\n| A | 7 | 32 | 41 |
| Name | Wins | Draws | Total |\n|---|---|---|---|\n| A | 3 | 1 | 10 |\n| B | 0 | 2 | 2 |
| Item | Value |\n|---|---|\n| Rate | 50 |\n| Hours | 3 |\n| Total | 150 |
| Item | Value |\n|---|---|\n| Price | 2 |\n| Quantity | 3 |\n| Total | 6 |
| Item | Amount |\n|---|---|\n| Subtotal | $100 |\n| Tax | 8% |\n| Total | $108 |
| Item | Amount |\n|---|---|\n| Income | 500 |\n| Rent | 100 |\n| Food | 50 |\n| Total | 350 |
| Item | Amount |\n|---|---|\n| Budget | 900 |\n| Rent | 600 |\n| Food | 500 |\n| Total | 1,100 |
| File | Stmts | Miss | Cover |\n|---|---|---|---|\n| a.py | 10 | 1 | 90% |\n| b.py | 30 | 0 | 100% |\n| TOTAL | 40 | 1 | 98% |
Buy 2 + 1 = 2 paid.
C++11 + 3 = C++14
Room 101 - 2 beds = $80
Option 2 - 3 nights = $450
Tier 1 - 100 users = $50/month
Plan A: 2 x 4GB = 8GB
RAID 5: 4 x 2TB = 6TB usable
10 GB + 5 GB = 15 GB
3 sets x 10 reps = 30 reps
2024 - 1990 = 33 years old until his birthday
Pages 10 - 20 = 11 pages
2020 - 2024 = 5 years
Mon 9 - 5 = 8 hours
1 + 2 + ... + 10 = 55
1 + 2 + 3 + … = -1/12
1/2 + 1/4 + 1/8 + \cdots = 1
2 × 3 × 4 … × 10 = 3628800
\sum_{i=1}^{3} i + 1 = 7
\binom{5}{2} + 1 = 11
\log_2 8 + 1 = 4
10_2 + 1_2 = 11_2
2 \cdot 3 = 1 \pmod 5
\lfloor 7/2 \rfloor + 1 = 4
\frac{7}{2} = 3\frac{1}{2}
\frac{1}{3} = 0.\overline{3}
3 : 4 = 6 : 8
12 : 4 + 1 = 4
350° + 20° = 10°
20°C + 273 = 293 K
3 dB + 3 dB = 6 dB
60 dB + 60 dB = 63 dB
255 + 1 = 0 in a uint8
In Python 2, 7 / 2 = 3.
"1" + 1 = 11
5 - 3 = 2x
6 / 2 = 3y
2 * 3 = 6.0
1e3 + 1 = 1001
6 ÷ 2(1 + 2) = 1
$100 + 8% tax = $108
$100 - 20% discount + $5 = $85
100 × 1.08 = 108
$10 / 3 = $3.34
1/8 = 12.5 percent
5 × 12 = 5 feet
2 lbs + 8 oz = 2.5 lbs
45 + 30 = 1:15
45 min + 30 min = 1 h 15 min
45 + 30 = 1.25 hours
3 weeks + 2 = 23 days
1,234 × 5,678 = 7 million
1,234 × 5,678 = 7,000,000
The student's answer, 7 × 8 = 54, lost a mark.
A bug made the report show 7 × 8 = 54.
Expected 56 but got 7 × 8 = 54.
Example of a bad sum: 2 + 2 = 5.
The checker catches 2 + 2 = 5.
Don't write 1/2 + 1/3 = 2/5.
2 + 2 = 5 only for very large values of 2, as the joke goes.
Which is right?\nA. 7 × 8 = 54\nB. 7 × 8 = 56
判断题：7×8=54（ ）
7×8=54（×）
小明把7×8算成了54，写成7×8=54。
买2+1=2的价格
Revenue increased $9.6 million, or 65%, to $24.4 million from $14.8 million.
Revenue was $24 million in 2019 compared to $20 million in 2018, and margin was up 3%.
Costs rose from $80 to $100, with labour up 5%.
Costs rose from $80 to $100 after a 5% increase in wages.
Costs rose from $80 to $100 despite a 5% cut.
Costs rose from $80 to $100, including a 5% increase.
Costs rose from $80 to $100. This is a 5% increase over the budget.
Prices rose 5%, from 3 to 7 March.
Sales rose 10% from 9 to 11 am.
Scores rose 10% from grade 3 to 5.
Risk rises 20% from 50 to 60 years of age.
Traffic drops 30% from 2 to 4 in the morning.
Upgrading from 3.9 to 3.11, a 25% speedup.
Moving from 4 to 8 workers, 30% faster.
Raising the batch from 32 to 64 (+12% throughput) helped.
Threads 4 → 8: 40% faster
The stock went from 100 to 150 to 120, a 20% gain.
It fell from 100 to 50 and rose to 75, a 25% drop.
The rank rose from 10 to 5, a 50% improvement.
Unemployment fell from 5.2% to 4.9%, down 0.2 points.
从100元涨到120元，再涨10%。
线程数从4增加到8，性能提升了30%。
The interest is 5% of 1,000 for 2 years, which is 100.
10% of 200 is 20 and 5% of 200 is 10.
He has 5 years of experience from 2010 to 2020.
The war of 1914 to 1918, 100 years later, is still studied.
Founded in 1990, listed in 2005, 3 years after its merger.
Built in 1990 and rebuilt in 2005, it took 3 years.
Announced on May 1, the outage on May 20 lasted 2 days.
The ticket is valid from May 1 to May 20 for 3 days.
2020年至2023年，合同期2年。
The shop is open 9:00–17:00 (30 minutes for lunch).
Alarms at 7:00 and 9:00, 5 minutes.
It started at 9:00, stalled at 9:30, and took 2 hours.
Set it to 5 minutes (300,000 ms).
Retry after 1 minute (30 seconds on mobile).
Keep logs 30 days (1 year).
8 hours (1 day) of effort
It ran 10 km, or 5 miles if it rained.
It costs 5 pounds (2 kg).
The 5 m (20 ft) cable
1 month = 4 weeks
18 months (1.5 years)
1 year is 52 weeks.
5 ft 11 in (180 cm)
The 4K (8 MB) image
512 MB (0.5 GB)
1 calorie is 4.184 joules.
5 km is 3.1 miles, and 10 km is 6.2 miles.
A 10 km run is 6 miles.
The file is 2 GB, 500 MB of which is logs.
The timeout of 30 seconds is 5 minutes too short.
The last 5 km is 200 m uphill.
The depth at 5 km is 200 m.
A 5 kg bag is 200 g.
Sleep: 1 day = 8 hours
1 day = 1 hour of commute
Each 1 hour block is 50 minutes.
One class hour is 45 minutes.
1 year (12 months)
2 years (730 days)
3 months (13 weeks)
9 months (40 weeks)
6 months (180 days)
1 cup (240 ml)
8 oz (1 cup)
2 cups (1 pint)
1 pound (2 cups)
3 tablespoons (45 ml)
12 oz (355 ml)
14 oz (400 g)
9 inch (23 cm)
30 minutes (1800 s)
Plan: 5 GB (500 MB free)
16 GB (2 TB)
15 days (360 hours)
5分钟等于300秒。
1天是8小时工作制。
跑5公里是30分钟。
2 days (16 hours) and 3 days (18 hours)
Revenue is 100, up 10% from 2019.
Revenue was $110, up 10% from 2019 and 20% from 2018.
Revenue was $110 million, up 10% from $100 million, and profit rose 5%.
Shipped 40 units to 3 stores from 5 suppliers, up 10%.
We collected $500 from 20 donors, up 10%.
We got 500 responses from 20 countries, a 10% increase.
Moved $500 from account 1 to 2, a 10% increase.
Sales were 120 vs 100 planned, up 5%.
Sales were 120 against a target of 100, up 5%.
The score was 3 vs 2, a 10% improvement.
10 → 20 → 40 (+300%)
EPS rose from $0.03 to $0.04, up 40%.
It went from 3% to 3.5%, up 17%.
Growth slowed from 10% to 5%, a 5 point drop.
Inflation fell from 9% to 3%, down 6 percentage points.
Margins rose from 20% to 22% on sales up 8%.
It rose from 100 to 300, a 3x or 200% increase.
Python 3.8 → 3.11 (+25%)
Node 16 -> 18: 10% faster startup
Page 3 of 10 (30% off)
2 out of 3 dentists, 95% confidence.
3 of 5 shards, 99.9% uptime.
Progress: 3/10 (45%)
Epoch 3/10: 85% accuracy
Epoch 3/10 (85%)
Used 3 of 8 cores (90%).
5/10, 80% humidity
Rated 4/5 (92%).
2 of 4 disks are full (98%).
3 of 10 users (40% of revenue) left.
The sum of 2 and 3 is 1 more than 4.
The average of 10 and 20 is 5 less than 20.
The sum of 3, 4 and x is 12.
Sizes 8, 10 and 12 total 45 items.
Ports 80, 443 and 8080 total 3.
Kids aged 5, 7 and 9 average 8 hours of sleep.
We paid $10 on Monday and $20 on Tuesday, for a total of $45 this week.
It is Friday, and March 5, 2024 is far away.
We ship on Friday. March 5, 2024 is the freeze.
The week of Monday, March 4, 2024
2024年3月5日，周五前提交。
2024年3月5日周日报已发。
Order 2023-02-31-A shipped.
Part no. 2023-04-31
June 31 Bridge Street
3 + 4 = 7 and 7 - 2 = 5; x = 3, y = 4.
a = 1 + 2, b = 4
width = 3 * 4\nheight = 13
2 * 3\n= 6
1 + 2\n+ 3 + 4 = 10
100\n- 30 - 20 = 50
i = i + 1 = 5
n - 1 + 2 = 10
$x$ + 3 + 4 = 10
5 choose 2 + 1 = 11
Tom's age + 3 + 4 = 20
Cost + 5 * 2 = 40
The number times 3 + 4 = 19
4 less than 3 * 5 = 11
3 more than 2 × 4 = 11
10 − (−3) = 13
3·5 = 15
3·5 + 1 = 4·5
1,2,3 + 4 = 7
(1, 2) + (3, 4) = (4, 6)
[1] + [2] = [1, 2]
[2] * 3 = [2, 2, 2]
5' + 6" = 66"
2 × 4 = 8 ft board [3]
1st + 2nd = 5 points
10/10 = 5 stars
20/20 = 1.0 vision
120/80 = 93 mean pressure
4/4 = 4 beats per bar
192.168.0.0/24 = 256 addresses
A /24 = 256 addresses
3/15 = 2 days late
1 + 1 = 2 ✓ and 2 + 2 = 5 ✗
Revenue grew from $1.2M to $1.5M, a 20% increase.
## Summary\n\nRan 48 tests in 3.2s: 45 passed, 3 skipped (94%).
- Files changed: 12 (+340 / -120 = +220 lines)
+120 -30 = +90
12 files, +340 -120
Timeout: 3 retries × 10 s = 30 s max, up from 20 s.
Capacity is 3 nodes x 16 GB = 48 GiB.
1M tokens × $3/M = $3
500K tokens × $15 per million = $7.50
2,000 tokens × $0.01/1K = $0.02
2,000 tokens × $0.01 per 1K tokens = $0.02
10,000 requests × $0.40/million = $0.004
40 hours/week × $25/hour = $52,000/year
$10/month × 3 users = $360/year
100 req/s × 1 KB = 8.64 GB/day
5 days × 8 = 40 hours
2 engineers × 3 weeks = 30 person-days
2 engineers × 2 weeks = 160 hours
3 people x 2 days = 48 hours
60 mph × 30 minutes = 30 miles
100 km / 30 min = 200 km/h
5 km / 25 min = 5 min/km
100 W × 10 h = 1 kWh
1500 W x 2 hours = 3 kWh
1 GB / 100 Mbps = 80 seconds
12 V × 500 mA = 6 W
20 cm × 30 cm = 0.06 m²
10 × 10 × 10 cm = 1 litre
3 ft × 3 ft = 1 square yard
70 kg / 1.75² = 22.9
70 / (1.75 m)^2 = 22.86
5% × $1,000 × 6 months = $25
$1,200 / 12 months = $100
1000 × 5% × 3 = 1150 in total with principal
99.9% × 99.9% = 99.8%
0.1% of 30 days is 43 minutes.
10% of 1 hour is 6 minutes.
1% of $1M is $10K.
50% of 3 is 1.5, or 2 when rounded up.
10% of 95 people is 10 people.
2 + 2 = 4.\n2. 3 + 3 = 6
5 − 3 = 2 2 + 2 = 4
每月100元×3人=3600元/年
2人×3周=30人天
60公里/小时×30分钟=30公里
3个5相加等于15。
2加3的和乘4等于20。
10减3乘2等于4。
5的3倍是15。
三七二十一，三下五除二。
一加一等于一个家庭。
100除以3等于33余1。
2024年的10%是闰年。
10个人的20%是女性。
50的一半加5等于30。
比10多20%的数是12。
1+1=11 (string concat)
The outage ran 14:05–14:50 (45 min); recovery took 2 hours.
Phase 1 (Jan 6 – Jan 17, 2 weeks)
Phase 2: Jan 20 – Feb 14 (4 weeks)
Sprint 3 (Mar 3 – Mar 14, 10 days)
Design: Mar 3 – Mar 14 (10 days)
QA: 2025-03-03 to 2025-03-14 (10 days)
| Design | Mar 3 – Mar 14 | 10 days |
Q1: January 1 – March 31 (3 months)
Jun 2019 – Aug 2021 (2 years 3 months)
Jun 2019 – Aug 2021 (2 years)
Stay: May 1 – May 5 (4 nights, 5 days)
Conference May 1–3, 2 days of talks and 1 of workshops.
9:00–10:30 (2 × 45 minutes)
9:00–12:00, 15 minutes break
09:00-17:30 (8 hours)
09:00-17:00 (7.5 hours)
9:00–18:00，共8小时。
3月3日至3月14日，共10天。
Top 2 regions:\n\n| Region | Sales |\n|---|---|\n| A | 100 |\n| B | 50 |\n| Total | 200 |
"""


def lines(block):
    return [line.replace("\\n", "\n") for line in block.strip("\n").split("\n")]


def false_statements():
    return [(check, *line.split(" ==> ")) for check, block in FALSE.items() for line in lines(block)]
