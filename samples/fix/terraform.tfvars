servers = {
  db  = { memory = 8192, tags = "db;prod" }
  web = { memory = 2048, tags = "Prod;Web" }
}
